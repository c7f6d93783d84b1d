#pragma once

#include "tilesweep/kernels/device.hpp"

namespace tilesweep {

/// This machine's processor, with the cores that the process may use.
DeviceInfo describe_cpu();

/// A device whose memory is the host's. It runs KernelSpec::host on its cores.
class CpuDevice : public Device {
 public:
  explicit CpuDevice(DeviceInfo info = describe_cpu()) : info_(std::move(info)) {}

  const DeviceInfo& info() const override { return info_; }
  Stream stream() const override { return nullptr; }
  void synchronize() override {}

  Buffer allocate(std::size_t bytes) override;
  void upload(void* target, const void* source, std::size_t bytes) override;
  void download(void* target, const void* source, std::size_t bytes) override {
    upload(target, source, bytes);
  }

  std::shared_ptr<const Kernel> load(const KernelSpec& spec) override;
  std::unique_ptr<Recording> record(const std::function<void(Stream)>& launches) override;
  std::vector<double> time(std::span<const Replay> replays) override;

 private:
  DeviceInfo info_;
};

}  // namespace tilesweep
