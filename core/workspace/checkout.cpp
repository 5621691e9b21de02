#include "core/workspace/checkout.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/workspace/fresh_tree.h"
#include "core/workspace/lfs.h"
#include "core/workspace/limits.h"
#include "core/workspace/normalizer.h"
#include "core/workspace/path_filter.h"
#include "core/workspace/source.h"
#include "core/workspace/user_file.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <span>

namespace nodgate::workspace {
namespace {

Odb openObjectFolder(const fs::path& folder) {
    Odb objects;
    check(git_odb_open(objects.out(), folder.c_str()), "open " + folder.string());
    return objects;
}

/// What the attribute files ask of a checkout, as far as a glance tells.
struct CheckoutRules {
    std::map<std::string, std::string> attributes; ///< The text of each .gitattributes.
    /// Only a file that one of these matches can differ from its blob; libgit2 decides for those.
    std::vector<std::string> converted;
    bool usesLfs = false;

    CheckoutRules(const Listing& files, git_odb* objects, const Store& store) {
        for (const auto& [path, entry] : files) {
            if (entry.isRegular() && path.ends_with(".gitattributes") && lastName(path) == ".gitattributes") {
                attributes[path] = contentOf(readObject(objects, entry.id));
                scan(path.substr(0, path.rfind('/') + 1), attributes[path]);
            }
        }
        scan("", readOptionalFile(store.attributesFile()));
        scan("", readOptionalFile(store.globalAttributesFile()));
        int autoCrlf = 0;
        if (git_config_get_bool(&autoCrlf, configOf(store.repository()), "core.autocrlf") == 0 &&
            autoCrlf != 0) {
            converted.emplace_back("*");
        }
    }

    void scan(const std::string& folder, const std::string& text) {
        usesLfs = usesLfs || text.find("filter=lfs") != std::string::npos;
        for (const std::string& whole : split(cleanText(text), '\n')) {
            const std::string_view line = trimmed(whole);
            if (line.starts_with('#') || line.starts_with('!') ||
                (line.find("crlf") == line.npos && line.find("ident") == line.npos)) {
                continue;
            }
            const std::string_view pattern = line.substr(0, line.find_first_of(" \t"));
            const bool plain = pattern.find_first_of("\"\\") == line.npos && !pattern.starts_with("[attr]");
            converted.push_back(plain ? patternFromTop(folder, pattern) : "*");
        }
    }
};

/// One thread's share of a checkout. libgit2 reads one object at a time through a handle.
class CheckoutWorker {
public:
    CheckoutWorker(const Checkout::Places& places, const CheckoutRules& rules, const Store& store)
        : m_places(places), m_rules(rules), m_objects(openObjectFolder(places.objects)), m_tree(places.root),
          m_converted(rules.converted) {
        if (!rules.converted.empty()) {
            m_normalizer.emplace(store, std::vector{places.objects});
            for (const auto& [path, text] : rules.attributes) {
                m_normalizer->addAttributes(path, text);
            }
        }
    }

    void write(Checkout::File& file) {
        const std::string& path = *file.path;
        if (file.entry.isSubmodule()) {
            m_tree.addFolder(path);
            return;
        }
        const RawObject blob = readObject(m_objects, file.entry.id);
        const bool executable = file.entry.mode == GIT_FILEMODE_BLOB_EXECUTABLE;
        if (!file.entry.isRegular()) {
            file.status = m_tree.addLink(path, std::string(contentOf(blob)));
        } else if (const std::optional<std::string> content = lfsContent(file, contentOf(blob))) {
            file.status = m_tree.addFile(path, *content, executable);
        } else if (m_normalizer && m_converted.covers(path)) {
            file.status = m_tree.addFile(path, m_normalizer->toWorkTree(path, file.entry.id), executable);
        } else {
            file.status = m_tree.addFile(path, contentOf(blob), executable);
        }
    }

private:
    std::optional<std::string> lfsContent(Checkout::File& file, std::string_view blob) const {
        const std::optional<LfsPointer> pointer = m_rules.usesLfs ? LfsPointer::parse(blob) : std::nullopt;
        if (!pointer) {
            return std::nullopt;
        }
        std::optional<UserFile> own =
            readUserFile(m_places.userTree, *file.path, std::min(pointer->size, maxFileBytes));
        if (!own || !pointer->names(own->content)) {
            file.lfsMissing = true;
            return std::nullopt;
        }
        file.lfsPointer = pointer->text;
        return std::move(own->content);
    }

    const Checkout::Places& m_places;
    const CheckoutRules& m_rules;
    Odb m_objects;
    FreshTree m_tree;
    PathFilter m_converted;
    std::optional<Normalizer> m_normalizer;
};

git_index_entry indexEntryFor(const std::string& path, const Entry& entry) {
    git_index_entry indexed{};
    indexed.path = path.c_str();
    indexed.mode = entry.mode;
    indexed.id = entry.id.raw;
    return indexed;
}

void describeToIndex(const Checkout::File& file, git_index_entry& indexed) {
    const auto timeOf = [](const timespec& time) {
        return git_index_time{static_cast<std::int32_t>(time.tv_sec),
                              static_cast<std::uint32_t>(time.tv_nsec)};
    };
    indexed.ctime = timeOf(file.status.st_ctim);
    indexed.mtime = timeOf(file.status.st_mtim);
    indexed.dev = static_cast<std::uint32_t>(file.status.st_dev);
    indexed.ino = static_cast<std::uint32_t>(file.status.st_ino);
    indexed.uid = file.status.st_uid;
    indexed.gid = file.status.st_gid;
    indexed.file_size = static_cast<std::uint32_t>(file.status.st_size);
    // Without LFS's filter, git would compare the content with the pointer, and commit it.
    if (!file.lfsPointer.empty()) {
        indexed.flags = GIT_INDEX_ENTRY_VALID;
    }
}

} // namespace

Checkout::Checkout(const Listing& files, const Places& places, const Store& store) {
    m_files.reserve(files.size());
    for (const auto& [path, entry] : files) {
        m_files.push_back({&path, entry});
    }
    const CheckoutRules rules(files, openObjectFolder(places.objects), store);

    constexpr std::size_t batch = 512;
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        try {
            CheckoutWorker worker(places, rules, store);
            for (std::size_t first = 0; (first = next.fetch_add(batch)) < m_files.size();) {
                for (File& file :
                     std::span(m_files).subspan(first, std::min(batch, m_files.size() - first))) {
                    worker.write(file);
                }
            }
        } catch (const std::exception&) {
            next = m_files.size(); // Stops the other threads.
            throw;
        }
    };
    const std::size_t threads = std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
    std::vector<std::future<void>> others;
    while (others.size() < std::min(threads - 1, m_files.size() / batch)) {
        others.push_back(std::async(std::launch::async, work));
    }
    work();
    for (std::future<void>& other : others) {
        other.get();
    }
}

void Checkout::writeIndex(const fs::path& file, const Listing& staged, const Listing& absent) const {
    const char* action = "write the workspace's index";
    Index index;
    check(git_index_open(index.out(), file.c_str()), action);
    auto written = m_files.begin();
    for (const auto& [path, entry] : staged) {
        while (written != m_files.end() && *written->path < path) {
            ++written;
        }
        git_index_entry indexed = indexEntryFor(path, entry);
        if (written != m_files.end() && *written->path == path && written->entry.id == entry.id &&
            written->entry.mode == entry.mode) {
            describeToIndex(*written, indexed);
        }
        check(git_index_add(index, &indexed), action);
    }
    for (const auto& [path, entry] : absent) {
        git_index_entry indexed = indexEntryFor(path, entry);
        indexed.flags_extended = GIT_INDEX_ENTRY_SKIP_WORKTREE;
        check(git_index_add(index, &indexed), action);
    }
    if (git_index_write(index) != 0) {
        throw systemError(std::string("cannot ") + action); // libgit2 gives no reason for a failed write.
    }
}

std::vector<std::string> Checkout::lfsPointers() const {
    std::vector<std::string> pointers;
    for (const File& file : m_files) {
        if (!file.lfsPointer.empty()) {
            pointers.push_back(file.lfsPointer);
        }
    }
    return pointers;
}

std::vector<std::string> Checkout::lfsMissing() const {
    std::vector<std::string> paths;
    for (const File& file : m_files) {
        if (file.lfsMissing) {
            paths.push_back(*file.path);
        }
    }
    return paths;
}

} // namespace nodgate::workspace
