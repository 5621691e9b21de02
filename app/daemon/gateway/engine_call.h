#pragma once

#include "app/loop/loop.h"
#include "core/base/json.h"
#include "runtimes/container/engine.h"

#include <array>
#include <optional>

namespace nodgate::server {

/// One start of the container engine, whose output is kept unread. It lives until the engine has ended.
class EngineCall : public std::enable_shared_from_this<EngineCall> {
public:
    struct Terms {
        std::vector<std::string> arguments;
        std::int64_t limitMs = 30'000;
        std::size_t keptBytes = std::size_t{8} << 20; ///< Of each stream.
        bool tethered = false;                        ///< It ends by itself once its input is closed.
        bool log = false;                             ///< Both streams are one, of which the end is kept.
    };
    /// Gets `status`, `ms`, `bytes`, `ended` (empty, `time`, `output` or `withdrawn`), `out` and `err` in
    /// base64, and `out_cut` and `err_cut`.
    using Done = std::function<void(const Json& outcome)>;

    /// Throws where the engine cannot be started.
    static std::shared_ptr<EngineCall> start(const runtime::Engine& engine, Terms terms, Done done);
    EngineCall(Terms terms, Done done);

    void end(const char* why);

private:
    struct Output {
        Fd pipe;
        std::optional<loop::Watch> watch;
        std::string bytes;
        bool cut = false;
    };

    void spawn(const runtime::Engine& engine);
    /// False where nothing was there.
    bool read(Output& output);
    void finish();

    Terms m_terms;
    Done m_done;
    std::shared_ptr<EngineCall> m_self;
    Fd m_tether;
    std::array<Output, 2> m_outputs;
    std::size_t m_bytes = 0;
    std::int64_t m_startedMs;
    std::string m_ended;
    std::optional<runtime::Child> m_child;
    std::optional<loop::Watch> m_exit;
    loop::Timer m_timer;
};

} // namespace nodgate::server
