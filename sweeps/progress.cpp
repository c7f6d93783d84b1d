#include "tilesweep/sweeps/progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "tilesweep/db/printer.hpp"

namespace tilesweep::sweeps {
namespace {

/// A log on a full disk, or a closed pipe, must not end the sweep, so errors are ignored.
void write(const std::string& text) { std::fputs(text.c_str(), stderr); }

bool can_redraw() {
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

void Tally::count(const db::Result& result) {
  const Measurement& measurement = result.measurement;
  if (measurement.status == Status::ok) ++(result.alias_of.empty() ? measured : aliases);
  std::string& example = examples.at(static_cast<std::size_t>(measurement.status));
  if (example.empty()) example = measurement.message;
}

Progress::Progress(std::optional<Moment> end) : end_(end), terminal_(can_redraw()) {}

void Progress::add(const Tally& tally, std::int64_t problems) {
  tallies_.push_back(&tally);
  problems_ += problems;
}

void Progress::update() {
  const Moment now = Clock::now();
  const Seconds elapsed = now - start_;
  // A log's lines thin out, so that a night gives about a hundred.
  const Seconds pause = terminal_ ? Seconds(0.1) : std::clamp<Seconds>(elapsed / 4, Seconds(5), Seconds(600));
  if (problems_ == 0 || now - shown_ < pause) return;
  shown_ = now;

  Tally all;
  for (const Tally* tally : tallies_) {
    all.skipped += tally->skipped;
    all.covered += tally->covered;
    all.finished += tally->finished;
    all.measured += tally->measured;
  }
  const bool covering = all.finished == 0 && all.covered > 0;
  const std::int64_t done = covering ? all.covered : all.skipped + all.finished;
  std::string line =
      fmt::format("{}/{} {}, {} measured ({:.0f}/s)", done, problems_, covering ? "covered" : "problems",
                  all.measured, all.measured / elapsed.count());
  std::optional<Seconds> left;
  if (end_) left = std::max(*end_ - now, Seconds(0));
  if (all.finished > 0)
    left = std::min(left.value_or(Seconds::max()), elapsed / all.finished * (problems_ - done));
  if (left) line += fmt::format(", {} left", duration_text(*left));

  const std::int64_t percent = 100 * done / problems_;
  if (!terminal_) return write(fmt::format("{:3}% {}\n", percent, line));
  line = fmt::format("{:3}% [{:<16}] {}", percent, std::string(16 * done / problems_, '#'), line);
  write("\r" + line.substr(0, terminal_columns() - 1) + "\033[K");
  drawn_ = true;
}

void Progress::say(std::string_view message) {
  clear();
  write(db::printable(message) + "\n");
}

void Progress::clear() {
  if (std::exchange(drawn_, false)) write("\r\033[K");
}

}  // namespace tilesweep::sweeps
