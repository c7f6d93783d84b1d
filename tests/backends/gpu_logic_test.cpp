// The code that CUDA and HIP share, over a driver that only keeps a log.
#include <gmock/gmock.h>

#include <deque>

#include "tilesweep/kernels/backends/gpu_device.hpp"

namespace tilesweep {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

struct DriverState {
  std::vector<std::string> log;
  int current_context = 0;
  int capture_mode = 0;
  std::size_t free_bytes = 32 << 20;
  std::deque<std::size_t> sizes;
  alignas(8) std::byte host_memory[8] = {};
  /// From the last gate that was launched.
  const std::atomic<std::uint64_t>* counter = nullptr;
  std::uint64_t ticket = 0;

  bool gate_is_shut() const { return counter != nullptr && *counter < ticket; }
  int note(const std::string& call) {
    EXPECT_EQ(current_context, 7) << call;
    log.push_back(call + (gate_is_shut() ? " (gated)" : ""));
    return 0;
  }
} driver;

template <class Function>
constexpr auto call(Function function) {
  return VendorCall<decltype(+function)>{"fake", +function, [](int) { return "fake error"; }};
}

template <class... Parameters>
constexpr auto succeeds = call([](Parameters...) { return 0; });

struct EchoToolchain final : Toolchain {
  Binary compile(const std::string& source, std::span<const EmbeddedFile> /*headers*/) const override {
    return {source};
  }
  KernelResources resources(const Binary& /*binary*/, std::string_view /*entry*/) const override {
    return {};
  }
};

struct FakeApi {
  using Context = int;
  using Stream = void*;
  using Address = std::size_t*;
  using Module = void*;
  using Function = void*;
  using Launchable = void*;
  using Event = void*;
  using Graph = void*;
  using Executable = void*;
  static constexpr int out_of_memory = 2, relaxed_capture = 2, non_blocking_stream = 0,
                       mapped_host_memory = 0;
  static constexpr bool module_copies_code = true;

  struct Scope {
    Scope(const FakeApi& /*api*/, int context) : previous(std::exchange(driver.current_context, context)) {}
    ~Scope() { driver.current_context = previous; }
    int previous;
  };

  static DeviceInfo describe_device(int /*ordinal*/) { return {.hardware = {.architecture = "fake"}}; }
  static OrRefusal<std::unique_ptr<Toolchain>> toolchain(std::string_view) {
    return std::make_unique<EchoToolchain>();
  }
  static int open_context(int /*ordinal*/) { return 7; }
  static void* prepare(void* function, const Hardware& /*hardware*/) { return function; }
  static void copy(void*, const void*, std::size_t, Stream) { driver.note("copy"); }
  static void launch(void* /*gate*/, const LaunchShape& /*shape*/, void** arguments, Stream /*stream*/) {
    driver.counter = *static_cast<decltype(driver.counter)*>(arguments[0]);
    driver.ticket = static_cast<const std::uint64_t*>(arguments[0])[1];
    driver.note("gate");
  }

  static constexpr auto allocate = call([](Address* address, std::size_t bytes) {
    EXPECT_EQ(driver.capture_mode, 2);
    if (bytes > driver.free_bytes) return 2;
    driver.free_bytes -= bytes;
    *address = &driver.sizes.emplace_back(bytes);
    return 0;
  });
  static constexpr auto free = call([](Address address) {
    EXPECT_EQ(driver.capture_mode, 2);
    driver.free_bytes += *address;
    return driver.note("free");
  });
  static constexpr auto allocate_host =
      call([](void** memory, std::size_t, int) { return *memory = driver.host_memory, 0; });
  static constexpr auto exchange_capture_mode =
      call([](int* mode) { return std::swap(*mode, driver.capture_mode), 0; });
  static constexpr auto load_module = call([](Module*, const void*) { return driver.note("load"); });
  static constexpr auto begin_capture = call([](Stream, int) { return driver.note("begin"); });
  static constexpr auto end_capture = call([](Stream, Graph*) { return driver.note("end"); });
  static constexpr auto upload_graph = call([](Executable, Stream) { return driver.note("upload"); });
  static constexpr auto launch_graph = call([](Executable, Stream) { return driver.note("graph"); });
  static constexpr auto record_event = call([](Event, Stream) { return driver.note("event"); });
  static constexpr auto synchronize_stream = call([](Stream) { return driver.note("wait"); });
  static constexpr auto elapsed_time =
      call([](float* milliseconds, Event, Event) { return *milliseconds = 0.25F, 0; });
  static constexpr auto create_stream = succeeds<Stream*, int>;
  static constexpr auto create_event = succeeds<Event*, int>;
  static constexpr auto find_function = succeeds<Function*, Module, const char*>;
  static constexpr auto instantiate_graph = succeeds<Executable*, Graph, int>;
  static constexpr auto destroy_executable = succeeds<Executable>;
  static constexpr auto destroy_graph = succeeds<Graph>;
};

class shared_backend_code : public testing::Test {
 protected:
  void SetUp() override { driver = {}; }
  void TearDown() override {
    EXPECT_EQ(driver.current_context, 0);
    EXPECT_EQ(driver.capture_mode, 0);
  }

  FakeApi api;
  GpuDevice<FakeApi> device{api, 0, {}};
};

TEST_F(shared_backend_code, a_timed_replay_is_uploaded_beforehand_and_queued_whole_behind_a_gate) {
  const auto recording = device.record([](Stream) {});
  const std::vector<Replay> replays{{recording.get()}, {recording.get(), false}, {recording.get()}};
  EXPECT_THAT(device.time(replays), ElementsAre(250, 250));
  EXPECT_THAT(driver.log,
              ElementsAre("load", "begin", "end", "upload",                                            //
                          "gate (gated)", "event (gated)", "graph (gated)", "event (gated)", "graph",  //
                          "gate (gated)", "event (gated)", "graph (gated)", "event (gated)", "wait"));
}

TEST_F(shared_backend_code, a_capture_that_throws_is_ended) {
  EXPECT_THROW(device.record([](Stream) { throw std::logic_error("on purpose"); }), std::logic_error);
  EXPECT_THAT(driver.log, ElementsAre("load", "begin", "end"));
}

TEST_F(shared_backend_code, a_kernel_is_loaded_once) {
  EXPECT_FALSE(device.is_ready(gate_kernel()));
  EXPECT_EQ(device.load(gate_kernel()), device.load(gate_kernel()));
  EXPECT_TRUE(device.is_ready(gate_kernel()));
  EXPECT_THAT(driver.log, ElementsAre("load"));
}

TEST_F(shared_backend_code, small_buffers_are_freed_later_and_large_ones_at_once) {
  device.allocate(4096).reset();
  EXPECT_THAT(driver.log, IsEmpty());
  device.allocate(16 << 20).reset();
  EXPECT_EQ(driver.free_bytes, 32 << 20);
  for (int i = 0; i < 1000; ++i) device.allocate(1).reset();
  EXPECT_GT(driver.free_bytes, (32 << 20) - 256);
}

TEST_F(shared_backend_code, memory_that_waits_to_be_freed_never_causes_a_refusal) {
  device.allocate(4096).reset();
  const Buffer all = device.allocate(32 << 20);
  EXPECT_THROW(device.allocate(1), OutOfMemory);
}

}  // namespace
}  // namespace tilesweep
