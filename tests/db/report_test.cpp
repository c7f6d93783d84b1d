#include "tilesweep/db/report/report.hpp"

#include <nlohmann/json.hpp>

#include "db/fixture.hpp"
#include "tilesweep/db/exchange/import.hpp"

namespace tilesweep::test {
namespace {

using Json = nlohmann::json;

struct Report : DatabaseTest {
  Json data() const {
    const std::string page = db::report_html(db::Reader(file));
    const std::size_t begin = page.find('>', page.find("<script id=\"data\"")) + 1;
    return Json::parse(page.substr(begin, page.find("</script>", begin) - begin));
  }
  const std::string hostile = "</script><img src=x>{{page.js}}<!--";
};

TEST_F(Report, draws_and_sorts_in_a_browser) {
  if (Process({"sh", "-c", "command -v chromium"}).wait().exit_code != 0) GTEST_SKIP() << "no chromium";
  sweep.spec.label = hostile;
  for (const double factor : {2.0, 1.0}) {
    sweep.slowdown = [factor](int, int) { return factor; };
    sweep.record(file);
  }
  sweep.spec.hardware.model = "Z" + hostile;
  sweep.slowdown = [](int, int) { return 0.25; };
  sweep.record(file);
  sweep.spec.hardware.model = "Broken";
  sweep.status = [](int, int) { return Status::crashed; };
  sweep.record(file);
  db::import_results(file, "tests/db/foreign/cache.json");
  ASSERT_EQ(run({"report", "--output", folder / "report.html"}).exit_code, 0);

  const std::string page =
      folder.write("probe.html", read_file(folder / "report.html") + read_file("tests/db/report_probe.html"));
  // The sandbox cannot start as root, which is what a CI container runs as.
  const Finished browser =
      Process({"chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
               "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + folder / "profile", "--dump-dom",
               "file://" + page})
          .wait();
  const std::size_t begin = browser.out.find("SEEN{");
  ASSERT_NE(begin, std::string::npos) << browser.err;
  const Json seen = Json::parse(browser.out.substr(begin + 4, browser.out.rfind("SEEN") - begin - 4));
  EXPECT_EQ(seen["errors"], Json::array());
  EXPECT_EQ(seen["injected"], 0);
  EXPECT_EQ(seen["runs"].size(), 4);
  EXPECT_EQ(seen["runs"][0], "2: Model A, " + hostile + ", cold cache");
  EXPECT_EQ(seen["drawn"], Json({"roofline", "bandwidth", "generations", "history"}));
  EXPECT_EQ(seen["history"], Json({2, 1}));
  EXPECT_EQ(seen["speedups"], Json({4, 4, 4, 4}));
  EXPECT_EQ(seen["heat"], Json({"1.00", "1.40", "1.10", "1.50", "1.20", "·", "1.30", "·"}));
  EXPECT_EQ(seen["times"], Json::array({{"10", "11", "12", "13"}, {"13", "12", "11", "10"}}));
}

TEST_F(Report, a_label_cannot_leave_the_page_s_data) {
  sweep.spec.label = hostile;
  sweep.record(file);
  EXPECT_EQ(data()["runs"][0]["label"], hostile);
}

TEST_F(Report, a_large_run_is_sampled_but_its_worst_case_is_not_lost) {
  sweep.problems = 6000;
  sweep.blueprints = 1;
  sweep.complete = false;
  sweep.slowdown = [](int problem, int) { return problem == 4321 ? 1e4 : 1; };
  sweep.record(file);
  const Json run = data()["runs"][0];
  EXPECT_EQ(run["problems"], 6000);
  EXPECT_EQ(run["points"].size(), 5000);
  EXPECT_EQ(run["worst"][0]["problem"], MadeUpSweep::problem(4321).text());
}

}  // namespace
}  // namespace tilesweep::test
