// The CUDA back end inside an application that drives the GPU itself.
#include <gtest/gtest.h>

#include "backends/probe.hpp"
#include "tilesweep/kernels/backends/vendor_library.hpp"
#include "tilesweep/kernels/device.hpp"

namespace tilesweep {
namespace {

class cuda_gpu_host : public testing::Test {
 protected:
  void SetUp() override {
    try {
      gpu = open_device("cuda:0");
    } catch (const InputError& error) {
      GTEST_SKIP() << error.what();
    }
  }

  template <class... Arguments>
  static void call(const char* function, Arguments... arguments) {
    const VendorLibrary driver({"libcuda.so.1"}, {""});
    ASSERT_EQ(driver.find<int (*)(Arguments...)>(function)(arguments...), 0) << function;
  }

  static void* current_context() {
    void* context = nullptr;
    call("cuCtxGetCurrent", &context);
    return context;
  }

  void add(int addend, const Buffer& value, Stream stream) const {
    const ProbeParams params{value.get(), value.get(), 16};
    gpu->load(probe_kernel("probe_reverse", addend))->launch({.shared_bytes = 16}, &params, stream);
  }

  int read(const Buffer& buffer) const {
    int value = 0;
    gpu->download(&value, buffer.get(), sizeof(value));
    return value;
  }

  std::shared_ptr<Device> gpu;
};

TEST_F(cuda_gpu_host, the_callers_context_stays_current) {
  void* own = nullptr;
  call("cuCtxCreate_v2", &own, 0, 0);
  const Buffer value = gpu->copy_of(std::vector{1});
  add(2, value, gpu->stream());
  EXPECT_EQ(read(value), 3);
  EXPECT_EQ(current_context(), own);
  call("cuCtxDestroy_v2", own);

  void* const before = current_context();
  add(2, value, gpu->stream());
  EXPECT_EQ(read(value), 5);
  EXPECT_EQ(current_context(), before);
}

TEST_F(cuda_gpu_host, loading_allocating_and_freeing_leave_the_callers_capture_whole) {
  void* primary = nullptr;
  Stream stream = nullptr;
  void* graph = nullptr;
  void* executable = nullptr;
  call("cuDevicePrimaryCtxRetain", &primary, 0);
  call("cuCtxPushCurrent_v2", primary);
  call("cuStreamCreate", &stream, 1);

  const int strictest_mode = 0;
  call("cuStreamBeginCapture_v2", stream, strictest_mode);
  const Buffer value = gpu->copy_of(std::vector{1});
  add(41, value, stream);
  gpu->allocate(64 << 20).reset();
  add(41, value, stream);
  call("cuStreamEndCapture", stream, &graph);

  call("cuGraphInstantiateWithFlags", &executable, graph, 0ULL);
  call("cuGraphLaunch", executable, stream);
  call("cuStreamSynchronize", stream);
  call("cuCtxPopCurrent_v2", &primary);
  EXPECT_EQ(read(value), 83);
}

}  // namespace
}  // namespace tilesweep
