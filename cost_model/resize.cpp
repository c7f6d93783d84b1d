#include "tilesweep/cost_model/resize.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>

#include "tilesweep/cost_model/arithmetic.hpp"

namespace tilesweep {
namespace {

/// ⌊extent · scale⌋ in decimal arithmetic: in binary, 100 · 0.29 falls short of 29.
std::int64_t scaled(std::int64_t extent, const std::string& whole, const std::string& fraction) {
  std::int64_t carry = 0;
  for (auto digit = fraction.rbegin(); digit != fraction.rend(); ++digit) {
    carry = (extent * (*digit - '0') + carry) / 10;
  }
  return extent * std::stoll("0" + whole) + carry;
}

void expand_scale(Words& words) {
  const auto scale = std::find_if(words.begin(), words.end(), [](const Word& w) { return w.key == "scale"; });
  if (scale == words.end()) return;
  const auto fail = [&](std::string_view why) {
    throw InputError(fmt::format("scale={} is not allowed: {}", scale->value, why));
  };
  if (find_word(words, "out") != nullptr) fail("give out or scale, not both");
  const Word* in_word = find_word(words, "in");
  if (in_word == nullptr) fail("it needs in, the extent to scale");

  static const std::regex form(R"((\d{0,9})(?:\.(\d{0,30}))?(?:[xX](\d{0,9})(?:\.(\d{0,30}))?)?)");
  std::smatch parts;
  if (!std::regex_match(scale->value, parts, form)) fail("it must be a decimal such as 2, 0.5 or 2x1.5");
  const Extent in = Field{"in", FieldKind::pair, ResizeProblem::extent_rule}.parse(in_word->value);
  const int width = parts[3].matched ? 3 : 1;
  const Extent out{scaled(in.h, parts[1], parts[2]), scaled(in.w, parts[width], parts[width + 1])};
  const std::string out_text = fmt::format("{}x{}", out.h, out.w);
  if (std::min(out.h, out.w) < 1 || std::max(out.h, out.w) > ResizeProblem::extent_rule.most) {
    fail(fmt::format("it gives out={}, and each must be from 1 to {}", out_text,
                     ResizeProblem::extent_rule.most));
  }
  *scale = {"out", out_text};
}

Tensors resize_tensors(const ResizeProblem& p, Extent read, Extent written) {
  const std::int64_t row = std::max(p.in.w, p.out.w) * p.interleaved_channels();
  if (row > ResizeProblem::max_row_elements) {
    throw InputError(fmt::format("a row has {} elements (width times c); at most {} are allowed", row,
                                 ResizeProblem::max_row_elements));
  }
  if (p.images() > ResizeProblem::max_images) {
    throw InputError(fmt::format("there are {} images (n, times c in nchw); at most {} are allowed",
                                 p.images(), ResizeProblem::max_images));
  }
  return {{{"input", {p.n, p.c, read.h, read.w}, p.dtype, p.layout}},
          {"output", {p.n, p.c, written.h, written.w}, p.dtype, p.layout}};
}

/// The reference filter's operations for one output: weights, products, sums and renormalising.
std::int64_t filter_ops(ResizeMode mode) {
  const int taps = tap_count(mode);
  if (taps == 1) return 4;
  const int weight = mode == ResizeMode::bilinear ? 4 : mode == ResizeMode::bicubic ? 11 : 14;
  const int renormalising = mode == ResizeMode::lanczos3 ? 10 * taps * taps + 2 * taps + 2 : 0;
  return 2 * taps * weight + 2 * taps * taps + 2 * taps + renormalising;
}

Work forward_work(const Record& record) {
  const auto p = record.as<ResizeProblem>();
  const std::int64_t taps = tap_count(p.mode);
  const std::int64_t size = element_bytes(p.dtype);
  const std::int64_t pixel = p.interleaved_channels() * size;
  const std::int64_t rows_read = p.images() * std::min(p.in.h, p.out.h * taps);
  const std::int64_t outputs = p.n * p.c * p.out.h * p.out.w;
  // A run of b bytes that starts at a random multiple of g touches b + 32 - g bytes of sectors on average.
  const std::int64_t window_sectors = taps * pixel + 32 - std::min<std::int64_t>(pixel & -pixel, 32);
  return {.compute_ops = checked_product("compute_ops", {outputs, filter_ops(p.mode)}),
          .read_bytes = rows_read * std::min(p.in.w, p.out.w * taps) * pixel,
          .written_bytes = outputs * size,
          .sector_bytes = rows_read * std::min(p.in.w * pixel, p.out.w * window_sectors) + outputs * size,
          .dtype = p.dtype};
}

Work backward_work(const Record& record) {
  const auto p = record.as<ResizeProblem>();
  const std::int64_t gradients = p.n * p.c * p.out.h * p.out.w;
  const std::int64_t ops = tap_count(p.mode) == 1 ? 1 : filter_ops(p.mode);
  Work work{.compute_ops = checked_product("compute_ops", {gradients, ops}),
            .read_bytes = gradients * element_bytes(p.dtype),
            .written_bytes = p.n * p.c * p.in.h * p.in.w * element_bytes(p.dtype),
            .dtype = p.dtype};
  work.sector_bytes = work.bytes();
  return work;
}

Tensors forward_tensors(const Record& record) {
  const auto p = record.as<ResizeProblem>();
  return resize_tensors(p, p.in, p.out);
}

Tensors backward_tensors(const Record& record) {
  const auto p = record.as<ResizeProblem>();
  return resize_tensors(p, p.out, p.in);
}

}  // namespace

const ProblemType& ResizeProblem::type() {
  static const ProblemType type{
      "resize", schema_of<ResizeProblem>(), forward_tensors, forward_work, "in", {"scale"}, expand_scale};
  return type;
}

const ProblemType& ResizeBackwardProblem::type() {
  static const ProblemType type{"resize_backward",
                                schema_of<ResizeBackwardProblem>(),
                                backward_tensors,
                                backward_work,
                                "out",
                                {"scale"},
                                expand_scale};
  return type;
}

}  // namespace tilesweep
