#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "fixtures.hpp"

namespace tilesweep::testing {
namespace {

const Hardware gpu = nvidia_limits();

/// c=3 has an entry; of other problems, those with at most 8 channels get 2 rows, and the rest 4.
TableSection tuned_section(const Hardware& hardware = gpu) {
  TableSection section = empty_section(hardware);
  section.entries = {{upsample(3).record().text(), with_rows(8).text(), 12.5}};
  section.blueprints = {with_rows(2).text(), with_rows(4).text()};
  section.tree = {{"c", 8}, {"", 0, {1}}, {"", 0, {2}}};
  return section;
}

Selection from_table(const Problem& problem, const TableSection& section, const Hardware& hardware = gpu) {
  return select(problem, Strategy::table, hardware, Table({section}));
}

void expect_throughput(const Selection& selection, const Problem& problem, const std::string& why) {
  EXPECT_EQ(selection.blueprint, resolve_intent(Intent::throughput, problem, gpu));
  EXPECT_EQ(selection.source, Source::throughput);
  EXPECT_THAT(selection.origin, HasSubstr(why));
}

TEST(strategy, is_a_name_in_any_case_or_a_blueprint) {
  EXPECT_EQ(Strategy::parse("").kind, Strategy::table);
  EXPECT_EQ(Strategy::parse("Latency").kind, Strategy::latency);
  EXPECT_EQ(Strategy::parse("autotune").kind, Strategy::autotune);
  EXPECT_EQ(Strategy::parse("rows=2").blueprint, (Words{{"rows", "2"}}));
  EXPECT_THAT([] { Strategy::parse("troughput"); },
              ThrowsMessage<InputError>(HasSubstr("mean 'throughput'")));
}

TEST(selector, intents_ignore_the_table) {
  const Table table({tuned_section()});
  EXPECT_EQ(select(upsample(3), Strategy::latency, gpu, table).blueprint,
            resolve_intent(Intent::latency, upsample(3), gpu));
  expect_throughput(select(upsample(3), Strategy::throughput, gpu, table), upsample(3), "throughput");
}

TEST(selector, forced_blueprint_is_taken_as_given_or_refused_with_the_figures) {
  EXPECT_EQ(select(upsample(3), with_rows(7), gpu).blueprint, with_rows(7));
  EXPECT_THAT([] { select(upsample(3), Strategy::parse("planes=64"), gpu); },
              ThrowsMessage<InputError>(AllOf(HasSubstr("refused"), HasSubstr("2048"), HasSubstr("1024"))));
  EXPECT_THAT([] { select(upsample(3), Strategy::parse("rwos=2"), gpu); },
              ThrowsMessage<InputError>(HasSubstr("mean 'rows'")));
}

TEST(selector, swept_problem_gets_its_entry_and_others_get_the_tree) {
  const Selection swept = from_table(upsample(3), tuned_section());
  EXPECT_EQ(swept.blueprint, with_rows(8));
  EXPECT_EQ(swept.source, Source::entry);
  EXPECT_THAT(swept.origin, HasSubstr("12.5 us"));
  EXPECT_EQ(from_table(upsample(8), tuned_section()).blueprint, with_rows(2));
  EXPECT_EQ(from_table(upsample(9), tuned_section()).blueprint, with_rows(4));
  EXPECT_EQ(from_table(upsample(9), tuned_section()).source, Source::tree);
}

TEST(selector, every_one_of_many_entries_is_found) {
  TableSection section = empty_section(gpu);
  for (int c = 1; c <= 500; ++c)
    section.entries.push_back({upsample(c, 1 + c % 7).record().text(), "", 1.0 * c});
  const Table table({section});
  for (int c = 1; c <= 500; ++c) {
    ASSERT_EQ(table.find(upsample(c, 1 + c % 7), gpu).entry, &table.sections()[0].entries[c - 1]);
    ASSERT_EQ(table.find(upsample(c, 8), gpu).entry, nullptr);
  }
}

TEST(selector, falls_back_from_model_to_architecture_to_intent) {
  Hardware sibling = gpu;
  sibling.model = "sibling";
  TableSection other = tuned_section(sibling);
  other.entries[0].blueprint = with_rows(16).text();

  const Selection own = select(upsample(3), Strategy::table, gpu, Table({other, tuned_section()}));
  EXPECT_EQ(own.blueprint, with_rows(8));
  EXPECT_EQ(own.scope, Scope::device);
  const Selection borrowed = from_table(upsample(3), other);
  EXPECT_EQ(borrowed.blueprint, with_rows(16));
  EXPECT_EQ(borrowed.scope, Scope::architecture);
  EXPECT_THAT(borrowed.origin, HasSubstr("sibling"));
  expect_throughput(from_table(upsample(3), tuned_section(amd_limits())), upsample(3), "has no resize");
}

TEST(selector, unknown_or_unlaunchable_entry_gives_throughput_and_says_why) {
  TableSection section = tuned_section();
  section.entries[0].blueprint = "warp_speed=9";
  expect_throughput(from_table(upsample(3), section), upsample(3), "warp_speed");
  section.entries[0].blueprint = "planes=64";
  expect_throughput(from_table(upsample(3), section), upsample(3), "2048");
}

TEST(selector, leaf_gives_its_first_blueprint_that_resolves) {
  TableSection section = empty_section(gpu);
  section.blueprints = {"planes=64", "warp_speed=9", with_rows(2).text(), with_rows(4).text()};
  section.tree = {{"", 0, {1, 2, 3, 4}}};
  EXPECT_EQ(from_table(upsample(3), section).blueprint, with_rows(2));
}

TEST(selector, damaged_tree_gives_throughput_and_spares_the_entries) {
  const std::vector<std::vector<TableNode>> trees{
      {{"colour", 1}, {"", 0, {1}}, {"", 0, {1}}}, {{"c", 100}, {"", 0, {1}}}, {{"", 0, {3}}}};
  for (const std::vector<TableNode>& tree : trees) {
    TableSection section = tuned_section();
    section.tree = tree;
    expect_throughput(from_table(upsample(4), section), upsample(4), "no tree");
    EXPECT_EQ(from_table(upsample(3), section).blueprint, with_rows(8));
  }
}

/// Small values for every key, until they make a valid problem.
Problem draw_problem(const ProblemType& type) {
  for (;;) {
    Words words;
    for (const Field& field : type.schema) {
      const std::int64_t most = !field.choices.empty()                      ? std::ssize(field.choices) - 1
                                : field.name == "in" || field.name == "out" ? *rc::gen::element(8, 100, 3000)
                                : field.rule.required                       ? *rc::gen::element(4, 4, 70)
                                                                            : 2;
      const auto draw = [&] {
        return *rc::gen::resize(100,
                                rc::gen::inRange(field.choices.empty() ? field.rule.least : 0, most + 1));
      };
      words.push_back({std::string(field.name), field.text({draw(), draw()})});
    }
    try {
      return {type, words};
    } catch (const InputError&) {
      continue;
    }
  }
}

RC_GTEST_PROP(selector, pick_is_launchable_at_any_alignment_and_on_other_limits, ()) {
  for (const RegisteredOperation& registered : operations()) {
    const Operation& operation = registered.operation;
    const Problem problem = draw_problem(operation.problem_type());
    Hardware hardware = *rc::gen::arbitrary<bool>() ? nvidia_limits() : amd_limits();
    hardware.architecture = gpu.architecture;
    hardware.shared_bytes = *rc::gen::element(1 << 10, 16 << 10, 64 << 10);
    hardware.max_units = *rc::gen::element(128, 256, 1024);

    // A table that was tuned for another problem, on a larger device.
    TableSection section = empty_section(gpu);
    section.operation = operation.problem_type().name;
    const std::vector<Blueprint> space = operation.space(draw_problem(operation.problem_type()), gpu);
    if (!space.empty())
      section.blueprints = {
          space[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, space.size()))].text()};
    section.tree = {{"", 0, {1}}};

    for (const Table& table : {Table({section}), default_table()}) {
      const Blueprint pick = select(problem, Strategy::table, hardware, table).blueprint;
      for (const Alignment alignment : {Alignment::vector, Alignment::element}) {
        RC_LOG() << problem.text() << " with " << pick.text() << "\n";
        RC_ASSERT(operation.resolve(problem, pick, hardware, {alignment}).index() == 0U);
      }
    }
  }
}

}  // namespace
}  // namespace tilesweep::testing
