#include "../behaviour/fixture.hpp"

namespace tilesweep::testing {
namespace {

INSTANTIATE_TEST_SUITE_P(gpu, resize_on, ::testing::Values(DeviceChoice{"gpu", first_gpu}));

}  // namespace
}  // namespace tilesweep::testing
