#include "app/browser/pixels.h"

#include <cstdio>

#include <jpeglib.h>

#include <memory>
#include <stdexcept>

namespace nodgate::browser {

Pixels decodeJpeg(std::string_view jpeg) {
    constexpr unsigned longestSide = 4096;
    jpeg_error_mgr faults{};
    jpeg_decompress_struct reader{};
    reader.err = ::jpeg_std_error(&faults);
    faults.error_exit = [](j_common_ptr) { throw std::runtime_error("not a JPEG"); };
    faults.output_message = [](j_common_ptr) {};
    const std::unique_ptr<jpeg_decompress_struct, decltype(&::jpeg_destroy_decompress)> owner(
        &reader, ::jpeg_destroy_decompress);
    try {
        jpeg_create_decompress(&reader);
        ::jpeg_mem_src(&reader, reinterpret_cast<const unsigned char*>(jpeg.data()), jpeg.size());
        ::jpeg_read_header(&reader, TRUE);
        if (reader.image_width > longestSide || reader.image_height > longestSide) {
            return {};
        }
        reader.out_color_space = JCS_EXT_RGBA; // Unlike RGBX, it says what the fourth byte is.
        reader.scale_denom = 8;                // The library scales by eighths.
        reader.scale_num =
            std::min(8U, 8 * longestFrameSide / std::max(reader.image_width, reader.image_height));
        ::jpeg_start_decompress(&reader);
        const std::size_t stride = std::size_t{4} * reader.output_width;
        Pixels pixels{reader.output_width, reader.output_height,
                      std::string(stride * reader.output_height, '\0'), 8.0 / reader.scale_num};
        while (reader.output_scanline < reader.output_height) {
            auto* row = reinterpret_cast<JSAMPROW>(pixels.bytes.data() + stride * reader.output_scanline);
            ::jpeg_read_scanlines(&reader, &row, 1);
        }
        return pixels;
    } catch (const std::runtime_error&) {
        return {};
    }
}

} // namespace nodgate::browser
