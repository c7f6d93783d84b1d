#pragma once

#include "support/on_device.hpp"
#include "tilesweep/cost_model/resize.hpp"
#include "tilesweep/kernels/resize/blueprint.hpp"

namespace tilesweep::testing {

class resize_on : public OnDevice {
 protected:
  /// Both intents, and every schedule, window and residence that the device accepts for the problem.
  std::vector<Blueprint> spread(const Problem& problem) override {
    std::vector<Blueprint> blueprints{resolve_intent(Intent::throughput, problem, hardware()),
                                      resolve_intent(Intent::latency, problem, hardware())};
    for (const char* text :
         {"planes=1 rows=3 cols=2 channel_block=2",
          "planes=1 rows=8 window=shared schedule=walk prefetch=2 exchange=true",
          "planes=2 rows=4 window=shared schedule=direct residence=smem", "planes=1 rows=2 schedule=loop",
          "planes=2 rows=6 window=cube prefetch=2", "planes=2 rows=5 cols=2 bulk=true",
          "planes=1 cols=2 schedule=flat prefetch=1"}) {
      const Blueprint blueprint(schema_of<ResizeBlueprint>(), split_words(text));
      if (accepts(problem, blueprint)) blueprints.push_back(blueprint);
    }
    return blueprints;
  }

  void expect_result(const Problem& problem, const Values& input, const Values& expected,
                     Alignment alignment = Alignment::vector) {
    expect_cases({{problem, {input}, expected}}, {alignment});
  }

  void expect_reference(const Problem& problem, Alignment alignment = Alignment::vector) {
    expect_cases({random_case(problem)}, {alignment});
  }
};

}  // namespace tilesweep::testing
