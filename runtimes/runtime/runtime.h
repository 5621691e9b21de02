#pragma once

#include "core/base/json.h"
#include "core/base/paths.h"
#include "runtimes/process/child.h"

namespace nodgate::runtime {

/// A limit on the agent, and how far it can be relied on.
struct Control {
    enum class Level {
        Enforced,    ///< The agent cannot walk around it.
        Cooperative, ///< It holds while the agent plays along.
        Off,
    };

    std::string name;
    std::string title;
    Level level;
    std::string detail;

    Json toJson() const;
};

/// One thing that a runtime needs from the machine.
struct Check {
    std::string name;
    std::string title;
    bool ok;
    std::string detail;
    std::string remedy;
    bool required = true;

    Json toJson() const;
};

/// One repository of a run.
struct Tree {
    fs::path repository; ///< The user's tree.
    fs::path workspace;  ///< The tree that the agent works in.
};

/// A folder that outlives the run, or that the agent may only read.
struct Cache {
    fs::path source;    ///< A folder of nodgate's own.
    fs::path belowHome; ///< Where the agent finds it, relative to its home.
    bool writable = true;
};

/// A folder of nodgate's own that an isolated agent finds at `target`.
struct Share {
    fs::path source;
    fs::path target;
    bool writable = false;
};

/// A port of the host's loopback that leads to one of the run's.
struct Port {
    std::uint16_t host = 0; ///< 0 picks a free one.
    std::uint16_t inside = 0;
};

/// What the user chose for one run. Zero or empty means none.
struct Options {
    std::string image;
    std::string remote; ///< A provider's target; or a browser's address, which may hold a key.
    std::string browserProfile;
    double cpus = 0;
    std::int64_t memoryBytes = 0;
    std::vector<Port> ports;
    std::string setup;   ///< A shell command that runs inside, before the agent.
    bool asRoot = false; ///< An isolated agent sees itself as uid 0. It has no capabilities all the same.

    /// What configure() found out, for controls() and prepare().
    struct Settled {
        std::string imageId;
        Environment variables;         ///< The image's and the repository's.
        bool rootIsUser = false;       ///< The engine maps a container's root to the user.
        bool canBeRoot = true;         ///< Whether `asRoot` can be honoured.
        bool limitsCpus = false;       ///< Whether `cpus` can be enforced.
        bool limitsMemory = false;     ///< The same for `memoryBytes`.
        std::string whyUnlimited;      ///< The reason where one cannot.
        std::vector<Control> controls; ///< A remote run's, once its machine is known.
    };
    Settled settled;
};

/// What a runtime is asked to set up.
struct Request {
    std::string run;
    Paths state;
    Environment userEnvironment;
    fs::path directory;             ///< The run's own folder.
    std::vector<Tree> trees;        ///< The workspaces' last names differ.
    std::string subdirectory;       ///< Where in the first tree the agent starts.
    std::vector<fs::path> readable; ///< Further host paths.
    std::vector<fs::path> writable; ///< The same.
    std::vector<Cache> caches;
    std::vector<Share> shares;
    Options options;
    /// Absolute, or relative to where the agent starts. Without usesHostPrograms(), a bare word too.
    fs::path program;
    /// Without usesHostPrograms(): whether `program` is the host's, and must be brought in.
    bool mountProgram = false;
    /// The host's files that `program` needs, such as its interpreter. The programs among them are on PATH.
    std::vector<fs::path> toolchain;
    /// Content by absolute path, which an isolated agent can read and cannot change. A file's folder
    /// is replaced whole, unless that lies directly under /.
    std::map<std::string, std::string> mounts;
};

/// How to start the run's helper, and the world as the agent will see it.
struct Launch {
    std::vector<std::string> helperCommand;
    std::vector<Fd> descriptors;    ///< For the helper's command, from descriptor 4 up.
    Environment commandEnvironment; ///< For that command and `cleanupCommand`, not for the agent.
    /// Where the helper connects, if it is no child of the command and so inherits nothing.
    fs::path socket;
    /// Removes what the command leaves behind where it ends before the helper.
    std::vector<std::string> cleanupCommand;
    int startLimitSeconds = 60;

    std::string seccomp; ///< A compiled filter for the helper to load; empty for none.
    Json landlock;       ///< Null for none.
    fs::path program;
    std::string programRemedy;   ///< What to do where the program cannot be run.
    std::vector<fs::path> trees; ///< Where the agent finds each workspace.
    fs::path workingDirectory;
    Environment environment;
    fs::path freshHome;       ///< The host folder that is the agent's home; empty where it has the user's.
    fs::path trustFile;       ///< Where the daemon writes the run's CA certificate.
    fs::path trustFileInside; ///< Where the agent finds it.
    Fd stdio;                 ///< Where set, the agent's standard input and output in place of the terminal.
};

class Runtime {
public:
    virtual ~Runtime() = default;

    virtual std::string name() const = 0;
    virtual std::string title() const = 0;
    virtual std::string description() const = 0;
    /// Whether the agent gets a private clone and a network of its own.
    virtual bool isolated() const = 0;
    /// "clone", "worktree" or "in_place".
    virtual std::string workspaceMode() const = 0;
    /// False where a command is looked up inside an image.
    virtual bool usesHostPrograms() const { return true; }
    /// Whether the agent works on another machine.
    virtual bool elsewhere() const { return false; }
    /// Whether a browser runs beside the agent.
    virtual bool hasBrowser() const { return false; }
    virtual std::vector<Control> controls(const Options& options,
                                          const Environment& userEnvironment) const = 0;

    /// Settles the defaults, before anything is made, and throws for what cannot be honoured.
    /// `source` is a folder in the user's first repository.
    virtual void configure(Options& options, const fs::path& source, const Environment& userEnvironment,
                           std::vector<std::string>& warnings) const;

    /// Tries what the runtime needs. It may start a process, so runs do not wait for it.
    virtual std::vector<Check> probe(const Environment& /*userEnvironment*/) const { return {}; }
    /// Throws where it is plain, at no cost, that no run can start.
    virtual void requireUsable(const Environment& /*userEnvironment*/) const {}
    /// Can be repeated in the same directory, whatever an agent has left in its home.
    virtual Launch prepare(const Request& request) const = 0;
    /// What to do where the helper's command failed with `message`.
    virtual std::string remedyFor(std::string_view /*message*/) const { return "Run `nodgate doctor`."; }
};

} // namespace nodgate::runtime
