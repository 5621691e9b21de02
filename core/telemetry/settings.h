#pragma once

#include "core/base/files.h"
#include "core/base/json.h"
#include "core/model/url.h"

namespace nodgate::telemetry {

/// A header for the collector. Its value is `before`, then a secret or a file's text if it names one,
/// then `after`.
struct HeaderSetting {
    std::string name;
    std::string before;
    std::string secret;
    fs::path file;
    std::string after;

    /// The line to send. `secrets` has the keyring's values by name. Throws where the value is missing.
    std::string line(const Json& secrets) const;

    bool operator==(const HeaderSetting&) const = default;
};

/// The file telemetry.yaml, as docs/telemetry.md describes it.
struct Settings {
    std::string endpoint; ///< With no slash at its end. Empty where OTLP is off.
    std::string service = "nodgate";
    bool decisions = true;
    fs::path trust;
    std::vector<HeaderSetting> headers;
    fs::path ocsfFile;

    /// A missing file turns everything off. Throws a bad-input Error.
    static Settings load(const fs::path& file);
    static Settings parse(std::string_view text, const fs::path& file);
    /// The file's text with the params of `telemetry.set` applied, and its comments kept. It is not checked.
    static std::string changed(const fs::path& file, const Json& params);

    bool operator==(const Settings&) const = default;
};

/// A collector's address as Settings holds it. Throws a bad-input Error.
std::string endpointOf(std::string_view written);
/// Reads a file that is no pipe or device, and so cannot block the daemon.
std::string readPlainFile(const fs::path& file);

} // namespace nodgate::telemetry
