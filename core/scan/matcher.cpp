#include "core/scan/matcher.h"

#include "core/base/error.h"

#include <hs_runtime.h>
#include <re2/re2.h>

#include <array>
#include <atomic>
#include <exception>
#include <limits>
#include <mutex>

namespace nodgate::scan {
namespace {

using Scratch = std::unique_ptr<hs_scratch_t, decltype(&hs_free_scratch)>;

[[noreturn]] void fail(const char* step) {
    throw refused(std::string("the scanner cannot ") + step,
                  "Check that memory is free, and rebuild nodgate if Hyperscan was upgraded.");
}

void require(bool success, const char* step) {
    if (!success) {
        fail(step);
    }
}

/// An exception must not unwind through Hyperscan, which is C.
template <typename OnMatch>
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

/// One Hyperscan database, loaded by its first search, and the working memory for it.
class Engine {
public:
    explicit Engine(std::string_view serialized) : m_serialized(serialized) {}
    ~Engine() { hs_free_scratch(m_ready); }

    bool exists() const { return !m_serialized.empty(); }

    /// `onMatch` gets a pattern's number and where its match ends, and returns whether to go on.
    template <typename OnMatch>
    void run(std::string_view text, const OnMatch& onMatch) {
        if (text.empty()) {
            return;
        }
        require(text.size() <= std::numeric_limits<unsigned>::max(), "read so much at once");
        Scratch scratch(m_ready.exchange(nullptr), hs_free_scratch);
        if (!scratch) {
            scratch = takeSpare();
        }
        Relay<OnMatch> relay{onMatch};
        const hs_error_t status = hs_scan(m_database.get(), text.data(), static_cast<unsigned>(text.size()),
                                          0, scratch.get(), Relay<OnMatch>::call, &relay);
        if (Scratch other{m_ready.exchange(scratch.release()), hs_free_scratch}) {
            const std::lock_guard lock(m_mutex);
            m_spare.push_back(std::move(other));
        }
        if (relay.failure) {
            std::rethrow_exception(relay.failure);
        }
        require(status == HS_SUCCESS || status == HS_SCAN_TERMINATED, "run");
    }

private:
    Scratch takeSpare() {
        const std::lock_guard lock(m_mutex);
        if (!m_database) {
            hs_database_t* loaded = nullptr;
            require(hs_deserialize_database(m_serialized.data(), m_serialized.size(), &loaded) == HS_SUCCESS,
                    "load its patterns");
            m_database.reset(loaded);
        }
        if (m_spare.empty()) {
            hs_scratch_t* made = nullptr;
            require(hs_alloc_scratch(m_database.get(), &made) == HS_SUCCESS, "get working memory");
            return {made, hs_free_scratch};
        }
        Scratch scratch = std::move(m_spare.back());
        m_spare.pop_back();
        return scratch;
    }

    std::string_view m_serialized;
    std::unique_ptr<hs_database_t, decltype(&hs_free_database)> m_database{nullptr, hs_free_database};
    std::atomic<hs_scratch_t*> m_ready = nullptr; ///< Owned. It serves one search at a time with no lock.
    std::mutex m_mutex;
    std::vector<Scratch> m_spare;
};

struct Matcher::State {
    /// Hyperscan tells only where a match ends. RE2 then finds its start and its groups.
    struct Locator {
        std::once_flag once;
        std::unique_ptr<RE2> forward;
        std::unique_ptr<RE2> ending; ///< Anchored at the end, so RE2 runs it backwards from there.
    };

    std::span<const Pattern> patterns;
    std::vector<Locator> locators;
    Engine all;
    Engine quick;

    explicit State(const CompiledPatterns& compiled)
        : patterns(compiled.patterns), locators(patterns.size()), all(compiled.database),
          quick(compiled.quickDatabase) {}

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

Matcher::Matcher(const CompiledPatterns& compiled) : m_state(std::make_unique<State>(compiled)) {}

Matcher::~Matcher() = default;

std::span<const Pattern> Matcher::patterns() const {
    return m_state->patterns;
}

std::vector<const Pattern*> Matcher::matching(std::string_view text) const {
    std::vector<bool> seen;
    m_state->all.run(text, [&](unsigned id, std::size_t) {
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

void Matcher::find(std::string_view text, const std::function<bool(const Match&)>& visit, Which which) const {
    struct Progress {
        std::size_t value = 0; ///< Where the last match's value ended; the next may share what follows.
        std::size_t whole = 0;
    };
    std::vector<Progress> progress;
    Engine& engine = which == Which::Quick && m_state->quick.exists() ? m_state->quick : m_state->all;
    engine.run(text, [&](unsigned id, std::size_t end) {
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
