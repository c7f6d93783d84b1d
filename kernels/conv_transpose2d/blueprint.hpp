#pragma once

#include "tilesweep/cost_model/record.hpp"

namespace tilesweep {

enum class ConvAlgorithm { direct, gemm_col2im, implicit_gemm };
/// The output phases that a unit (direct) or a tile (implicit_gemm) computes together.
enum class ConvPhases { automatic, none, columns, all };
enum class ConvInstruction { automatic, fma, mma, wgmma };

inline constexpr std::array<std::string_view, 3> conv_algorithm_names{"direct", "gemm_col2im",
                                                                      "implicit_gemm"};
inline constexpr std::array<std::string_view, 4> conv_phases_names{"auto", "none", "columns", "all"};
inline constexpr std::array<std::string_view, 4> conv_instruction_names{"auto", "fma", "mma", "wgmma"};
constexpr std::span<const std::string_view> choice_names(ConvAlgorithm) { return conv_algorithm_names; }
constexpr std::span<const std::string_view> choice_names(ConvPhases) { return conv_phases_names; }
constexpr std::span<const std::string_view> choice_names(ConvInstruction) { return conv_instruction_names; }

/// docs/conv_transpose2d.md says what each key means to each algorithm, and what `auto` stands for.
struct ConvBlueprint {
  ConvAlgorithm algorithm = ConvAlgorithm::direct;
  CountOrAuto planes;
  std::int64_t rows = 1;
  CountOrAuto cols;
  CountOrAuto channel_block;
  CountOrAuto tile_columns;
  ConvPhases phases = ConvPhases::automatic;
  ConvInstruction instruction = ConvInstruction::automatic;
  CountOrAuto depth;
  CountOrAuto stages;
  CountOrAuto batch;

  static void fields(auto& self, auto&& key) {
    key("algorithm", self.algorithm);
    key("planes", self.planes, {.most = 1024});
    key("rows", self.rows, {.most = 1024});
    key("cols", self.cols, {.most = 1024});
    key("channel_block", self.channel_block, {.most = 1024});
    key("tile_columns", self.tile_columns, {.most = 1024});
    key("phases", self.phases);
    key("instruction", self.instruction);
    key("depth", self.depth, {.most = 1024});
    key("stages", self.stages, {.least = 2, .most = 8});
    key("batch", self.batch);
  }
};

}  // namespace tilesweep
