#pragma once

#include "core/bundle/verify.h"
#include "core/terminal/plain_text.h"

#include <map>

namespace nodgate::cli {

/// Prints a bundle's content while it is verified, so that the window shows the very bytes that
/// were checked and never opens a stranger's zip itself. docs/protocol.md has the frames.
class BundleFrames {
public:
    bundle::Reader reader();
    /// `outcome` is what `--json` prints.
    void finish(const bundle::Verification& result, Json outcome);

private:
    void take(const std::string& name, std::string_view bytes, double share);
    std::string textOfCast(std::string_view bytes);

    std::map<std::string, std::size_t> m_taken;
    std::string m_castLine;
    terminal::PlainText m_plain;
    int m_percent = -1;
};

} // namespace nodgate::cli
