#include "core/scan/matcher.h"

#include "core/base/error.h"

#include <hs_runtime.h>
#include <re2/re2.h>

#include <array>
#include <exception>
#include <limits>
#include <mutex>

namespace nodgate::scan {
namespace {

using Scratch = std::unique_ptr<hs_scratch_t, decltype(&hs_free_scratch)>;
using OnMatch = std::function<bool(unsigned pattern, std::size_t end)>;

void require(bool success, const char* step) {
    if (!success) {
        throw refused(std::string("the scanner cannot ") + step,
                      "Check that memory is free, and rebuild nodgate if Hyperscan was upgraded.");
    }
}

/// An exception must not unwind through Hyperscan, which is C.
struct Relay {
    const OnMatch& onMatch;
    std::exception_ptr failure;

    static int call(unsigned id, unsigned long long, unsigned long long end, unsigned, void* context) {
        auto& relay = *static_cast<Relay*>(context);
        try {
            return relay.onMatch(id, end) ? 0 : 1;
        } catch (...) {
            relay.failure = std::current_exception();
            return 1;
        }
    }
};

} // namespace

struct Matcher::State {
    /// Hyperscan tells only where a match ends. RE2 then finds its start and its groups.
    struct Locator {
        std::once_flag once;
        std::unique_ptr<RE2> forward;
        std::unique_ptr<RE2> ending; ///< Anchored at the end, so RE2 runs it backwards from there.
    };

    std::span<const Pattern> patterns;
    std::unique_ptr<hs_database_t, decltype(&hs_free_database)> database{nullptr, hs_free_database};
    std::vector<Locator> locators;
    std::mutex mutex;
    std::vector<Scratch> idle;

    Scratch takeScratch() {
        const std::lock_guard lock(mutex);
        if (idle.empty()) {
            hs_scratch_t* made = nullptr;
            require(hs_alloc_scratch(database.get(), &made) == HS_SUCCESS, "get working memory");
            return {made, hs_free_scratch};
        }
        Scratch scratch = std::move(idle.back());
        idle.pop_back();
        return scratch;
    }

    void run(std::string_view text, const OnMatch& onMatch) {
        if (text.empty()) {
            return;
        }
        require(text.size() <= std::numeric_limits<unsigned>::max(), "read so much at once");
        Scratch scratch = takeScratch();
        Relay relay{onMatch};
        const hs_error_t status = hs_scan(database.get(), text.data(), static_cast<unsigned>(text.size()), 0,
                                          scratch.get(), Relay::call, &relay);
        {
            const std::lock_guard lock(mutex);
            idle.push_back(std::move(scratch));
        }
        if (relay.failure) {
            std::rethrow_exception(relay.failure);
        }
        require(status == HS_SUCCESS || status == HS_SCAN_TERMINATED, "run");
    }

    /// The match that is certain at `end` and begins at `from` or later, as far as it goes on.
    std::optional<Match> locate(unsigned id, std::string_view text, std::size_t from, std::size_t end) {
        Locator& locator = locators[id];
        std::call_once(locator.once, [&] {
            const std::string regex(patterns[id].regex);
            locator.forward = std::make_unique<RE2>(regex, RE2::Latin1);
            locator.ending = std::make_unique<RE2>("(?:" + regex + ")\\z", RE2::Latin1);
        });
        std::array<re2::StringPiece, 8> groups;
        if (!locator.ending->Match({text.data(), end}, from, end, RE2::UNANCHORED, groups.data(), 1)) {
            return std::nullopt;
        }
        const int count = std::min<int>(groups.size(), locator.forward->NumberOfCapturingGroups() + 1);
        if (!locator.forward->Match({text.data(), text.size()}, groups[0].data() - text.data(),
                                    std::min(text.size(), end + reach), RE2::UNANCHORED, groups.data(),
                                    count)) {
            return std::nullopt;
        }
        int chosen = 0;
        for (int group = count - 1; group > 0; --group) {
            chosen = groups[group].data() ? group : chosen;
        }
        return Match{&patterns[id],
                     {groups[0].data(), groups[0].size()},
                     {groups[chosen].data(), groups[chosen].size()}};
    }
};

Matcher::Matcher(const CompiledPatterns& compiled) : m_state(std::make_unique<State>()) {
    hs_database_t* database = nullptr;
    require(hs_deserialize_database(compiled.database.data(), compiled.database.size(), &database) ==
                HS_SUCCESS,
            "load its patterns");
    m_state->database.reset(database);
    m_state->patterns = compiled.patterns;
    m_state->locators = std::vector<State::Locator>(compiled.patterns.size());
}

Matcher::~Matcher() = default;

std::span<const Pattern> Matcher::patterns() const {
    return m_state->patterns;
}

std::vector<const Pattern*> Matcher::matching(std::string_view text) const {
    std::vector<bool> seen;
    m_state->run(text, [&](unsigned id, std::size_t) {
        seen.resize(m_state->patterns.size());
        seen[id] = true;
        return true;
    });
    std::vector<const Pattern*> found;
    for (std::size_t id = 0; id < seen.size(); ++id) {
        if (seen[id]) {
            found.push_back(&m_state->patterns[id]);
        }
    }
    return found;
}

void Matcher::find(std::string_view text, const std::function<bool(const Match&)>& visit) const {
    struct Progress {
        std::size_t value = 0; ///< Where the last match's value ended; the next may share what follows.
        std::size_t whole = 0;
    };
    std::vector<Progress> progress;
    m_state->run(text, [&](unsigned id, std::size_t end) {
        progress.resize(m_state->patterns.size());
        Progress& last = progress[id];
        if (end <= last.whole) {
            return true;
        }
        const std::size_t from = std::max(last.value, end - std::min(end, reach));
        const std::optional<Match> match = m_state->locate(id, text, from, end);
        if (!match) {
            // Searching the same bytes again for each later end would take quadratic time.
            last.value = end - from > reach / 16 ? end - reach / 32 : from;
            return true;
        }
        last.value = match->value.data() + match->value.size() - text.data();
        last.whole = match->whole.data() + match->whole.size() - text.data();
        return visit(*match);
    });
}

} // namespace nodgate::scan
