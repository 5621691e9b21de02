#pragma once

#include "core/base/json.h"
#include "core/base/masker.h"
#include "core/inspect/known.h"

namespace nodgate::gateway {

/// Whether a variable, option or label of this name is likely to hold a secret.
bool namesSecret(std::string_view name);

/// Takes secrets out of what comes from one container: the run's, the container's own, and whatever the
/// scanners recognise.
class Mask {
public:
    static constexpr std::string_view marker = "[masked]";
    /// A shorter value is masked only after its name, since it would match ordinary text.
    static constexpr std::size_t shortest = 4;

    Mask(Masker run, inspect::Known known) : m_run(std::move(run)), m_known(std::move(known)) {}

    /// Takes a variable, an option or a label of the container, and keeps what is secret in it.
    void learn(const std::string& name, const std::string& value);

    std::string text(std::string_view raw) const;
    /// A word of the agent's command. Nothing but a secret is hidden, so that a card shows what would run.
    std::string word(std::string_view raw) const;
    /// Masks every key and string.
    Json json(const Json& raw) const;

private:
    void addValue(const std::string& value);
    std::string withoutAssignments(std::string text) const;

    Masker m_run;
    inspect::Known m_known;
    std::vector<std::string> m_names;
    std::vector<std::string> m_values;
};

} // namespace nodgate::gateway
