#pragma once

#include "core/base/json.h"
#include "core/base/paths.h"

namespace nodgate {

/// Named settings for new runs, each a part of `run.start`'s params. Every call reads the file anew,
/// and throws where it is damaged or from a newer nodgate, so such a file is never overwritten.
class Templates {
public:
    explicit Templates(const Paths& paths) : m_file(paths.config / "templates.json") {}

    /// By name, in the order in which they were first saved.
    Json::Object all() const;
    /// Names match in any letter case.
    Json named(const std::string& name) const;
    /// Replaces one of the same name. Keeps only what describes a run, and never an environment.
    void save(const std::string& name, const Json& params) const;
    void remove(const std::string& name) const;

private:
    void write(Json::Object templates) const;

    fs::path m_file;
};

/// Whether a param says nothing: it is null, false or empty.
bool isUnset(const Json& value);

} // namespace nodgate
