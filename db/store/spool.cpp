#include "tilesweep/db/store/spool.hpp"

#include <sys/file.h>
#include <unistd.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "tilesweep/cost_model/error.hpp"

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& to, const std::optional<T>& from) { to = from ? json(*from) : json(); }
  static void from_json(const json& from, std::optional<T>& to) {
    to = from.is_null() ? std::nullopt : std::optional(from.get<T>());
  }
};

namespace tilesweep {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Work, compute_ops, read_bytes, written_bytes, sector_bytes, dtype,
                                   bound_by_matrix_rate)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sensors, core_mhz, memory_mhz, temperature_c, power_w, throttle_reasons,
                                   other_processes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measurement, status, message, samples_ns, time_us, noise, span_bytes,
                                   finalist, noisy)

namespace db {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Result, blueprint, measurement, sensors, alias_of)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Picks, throughput, latency, table)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Batch, part, op, problem, work, floor_us, results, finish)

Spool::Spool(std::filesystem::path path)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "ae"), &std::fclose) {
  check(file_ != nullptr);
  if (flock(fileno(file_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError("cannot resume: another sweep is writing this run, and holds " + path_.string());
  }
}

Spool::~Spool() {
  std::error_code ignored;
  if (std::filesystem::file_size(path_, ignored) == 0) std::filesystem::remove(path_, ignored);
}

void Spool::check(bool succeeded) const {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), path_.string());
}

void Spool::append(const std::vector<Batch>& batches) {
  if (batches.empty()) return;
  for (const Batch& batch : batches) {
    const std::string line =
        nlohmann::json(batch).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    check(std::fprintf(file_.get(), "%s\n", line.c_str()) > 0);
  }
  check(std::fflush(file_.get()) == 0 && fdatasync(fileno(file_.get())) == 0);
}

void Spool::for_each(const std::function<void(const Batch&)>& visit) const {
  std::ifstream lines(path_);
  check(lines.is_open());
  for (std::string line; std::getline(lines, line);) {
    const auto batch = nlohmann::json::parse(line, nullptr, false);
    if (batch.is_discarded()) break;
    visit(batch.get<Batch>());
  }
  check(!lines.bad());
}

void Spool::clear() { check(ftruncate(fileno(file_.get()), 0) == 0 && fdatasync(fileno(file_.get())) == 0); }

}  // namespace db
}  // namespace tilesweep
