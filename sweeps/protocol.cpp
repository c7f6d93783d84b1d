#include "tilesweep/sweeps/protocol.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cereal/archives/binary.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <cerrno>
#include <cstring>
#include <sstream>

// A structured binding must name every member, so one that is added later cannot be left out unnoticed.
#define TS_SERIALIZE(Type, ...)                            \
  template <class Archive>                                 \
  void serialize(Archive& archive, tilesweep::Type& all) { \
    auto& [__VA_ARGS__] = all;                             \
    archive(__VA_ARGS__);                                  \
  }

namespace cereal {

TS_SERIALIZE(Hardware, model, architecture, platform, multiprocessors, plane_size, max_units, shared_bytes,
             max_cubes_x, max_cubes_y, max_grid_units_x, last_level_cache_bytes, memory_bytes)
TS_SERIALIZE(DeviceInfo, name, hardware, uuid, driver, compiler)
TS_SERIALIZE(Sensors, core_mhz, memory_mhz, temperature_c, power_w, throttle_reasons, other_processes)
TS_SERIALIZE(Measurement, status, message, samples_ns, time_us, noise, span_bytes, finalist, noisy)
TS_SERIALIZE(db::Result, blueprint, measurement, sensors, alias_of)
TS_SERIALIZE(sweeps::Open, device, cache)
TS_SERIALIZE(sweeps::Task, problem, blueprints, finalists, known, guided, seeds, singly, end, share, least)
TS_SERIALIZE(sweeps::Calibrate, coming)
TS_SERIALIZE(sweeps::InFlight, activity, blueprints)
TS_SERIALIZE(sweeps::Done, cut_short)
TS_SERIALIZE(sweeps::Failure, message, bad_input)

template <class Archive>
void serialize(Archive& archive, tilesweep::Ceilings& ceilings) {
  static_assert(std::is_trivially_copyable_v<tilesweep::Ceilings>);
  archive(binary_data(&ceilings, sizeof ceilings));
}

}  // namespace cereal

namespace tilesweep::sweeps {

Channel::~Channel() { close(socket_); }

void Channel::send(const Message& message) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(message);
  const std::size_t size = stream.view().size();
  outgoing_.append(reinterpret_cast<const char*>(&size), sizeof size).append(stream.view());
  flush();
}

void Channel::flush() {
  while (!outgoing_.empty()) {
    const ssize_t sent = ::send(socket_, outgoing_.data(), outgoing_.size(), MSG_NOSIGNAL);
    if (sent >= 0) {
      outgoing_.erase(0, sent);
    } else if (errno != EINTR) {
      return;
    }
  }
}

std::optional<Message> Channel::receive() {
  while (true) {
    std::size_t size = 0;
    if (incoming_.size() >= sizeof size) std::memcpy(&size, incoming_.data(), sizeof size);
    if (size > 0 && incoming_.size() - sizeof size >= size) {
      std::istringstream stream(incoming_.substr(sizeof size, size));
      incoming_.erase(0, sizeof size + size);
      Message message;
      cereal::BinaryInputArchive{stream}(message);
      return message;
    }
    std::array<char, 1 << 14> block;
    const ssize_t received = recv(socket_, block.data(), block.size(), 0);
    if (received > 0) {
      incoming_.append(block.data(), received);
    } else if (received == 0 || errno != EINTR) {
      peer_gone_ = received == 0 || errno != EAGAIN;
      return {};
    }
  }
}

}  // namespace tilesweep::sweeps
