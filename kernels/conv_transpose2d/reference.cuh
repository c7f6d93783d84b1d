// The float64 result, straight from the definition. It shares no indexing with the kernels that it judges.
#pragma once

#include "tilesweep/kernels/device/elements.cuh"

namespace tilesweep::device::conv::reference {

struct Along {
  int in, out, kernel, stride, padding, dilation;

  /// The input that `tap` adds to `output`, or -1.
  TS_DEVICE int source(int output, int tap) const {
    const int scaled = output + padding - tap * dilation;
    return scaled >= 0 && scaled % stride == 0 && scaled / stride < in ? scaled / stride : -1;
  }
};

struct Params {
  i64 count;
  const void* input;
  const void* weight;
  const void* bias;
  double* output;
  int dtype, channels_last, c, out_c, groups;
  Along h, w;
};

TS_DEVICE void element(const Params& p, i64 index) {
  const auto offset = [&](i64 outer, i64 channel, i64 y, i64 x, i64 channels, i64 height, i64 width) {
    return p.channels_last ? ((outer * height + y) * width + x) * channels + channel
                           : ((outer * channels + channel) * height + y) * width + x;
  };
  const i64 area = i64{p.h.out} * p.w.out;
  const i64 image = index / (area * p.out_c);
  const int channel = static_cast<int>((p.channels_last ? index : index / area) % p.out_c);
  const i64 pixel = (p.channels_last ? index / p.out_c : index) % area;
  const int row = static_cast<int>(pixel / p.w.out);
  const int column = static_cast<int>(pixel % p.w.out);
  const int inputs = p.c / p.groups;
  const int outputs = p.out_c / p.groups;
  const int first = channel / outputs * inputs;
  const i64 input_step = offset(0, 1, 0, 0, p.c, p.h.in, p.w.in);
  const i64 weight_step = offset(1, 0, 0, 0, outputs, p.h.kernel, p.w.kernel);

  double sum = p.bias == nullptr ? 0 : load_element(p.dtype, p.bias, channel);
  for (int ky = 0; ky < p.h.kernel; ++ky) {
    const int y = p.h.source(row, ky);
    for (int kx = 0; y >= 0 && kx < p.w.kernel; ++kx) {
      const int x = p.w.source(column, kx);
      if (x < 0) continue;
      const i64 input = offset(image, first, y, x, p.c, p.h.in, p.w.in);
      const i64 weight = offset(first, channel % outputs, ky, kx, outputs, p.h.kernel, p.w.kernel);
      for (int c = 0; c < inputs; ++c) {
        sum += double{load_element(p.dtype, p.input, input + c * input_step)} *
               load_element(p.dtype, p.weight, weight + c * weight_step);
      }
    }
  }
  p.output[index] = sum;
}

TS_MAP_KERNEL(conv_reference, Params, element)

}  // namespace tilesweep::device::conv::reference
