#include "core/workspace/in_place.h"

#include "core/workspace/index_file.h"
#include "core/workspace/limits.h"
#include "core/workspace/normalizer.h"
#include "core/workspace/notes.h"
#include "core/workspace/pack_writer.h"
#include "core/workspace/stat_cache.h"

namespace nodgate::workspace {
namespace {

/// What the start lacks must stay out of later snapshots too. Otherwise an edit to .gitignore would
/// put the user's .env into the patch as the agent's work.
class StartRecorder final : public Visitor {
public:
    StartRecorder(const Source& source, const Store& store, std::string state)
        : m_store(store), m_state(std::move(state)), m_tracked(readIndex(Folder::openTop(source.gitFolder))),
          m_pack(store.objectFolder()), m_cache(store.statCacheFile()),
          m_normalizer(store, source.objectFolders) {
        if (source.head) {
            m_tracked.merge(listTree(source.repository, source.headTree()));
        }
    }

    void finish(Workspace& workspace) {
        workspace.baseTree = writeTree(m_files, m_pack.sink()).hex();
        m_pack.finish();
        m_cache.save();
        m_store.setOmissions(m_omissions);
        for (std::string& warning : m_leftOut.warnings()) {
            workspace.warnings.push_back(std::move(warning));
        }
    }

    bool wants(const Found& found) override {
        if (found.path == m_state ||
            (found.ignored && !m_tracked.contains(found.path) && !holdsAnythingIn(m_tracked, found.path))) {
            m_omissions.insert(found.label());
            return false;
        }
        return true;
    }

    void attributes(const std::string& path, const std::string& text) override {
        m_normalizer.addAttributes(path, text);
    }

    bool visit(const Found& found) override {
        // A folder of data sets must not hold up the run, nor crowd out the source files.
        if (found.size() > (m_bytes < maxSnapshotBytes ? maxFileBytes : mebibyte)) {
            skipped(found.path, "of its size");
            return true;
        }
        const std::optional<std::string> content = m_normalizer.read(found, findEntry(m_tracked, found.path));
        if (!content) {
            return false;
        }
        const Oid blob = m_pack.add(GIT_OBJECT_BLOB, *content);
        m_bytes += content->size();
        m_cache.remember(found, blob);
        m_files[found.path] = {modeOf(found), blob};
        return true;
    }

    void skipped(const std::string& path, const std::string& reason) override {
        m_omissions.insert({path, path + '/'});
        m_leftOut.add(path, reason);
    }

private:
    const Store& m_store;
    std::string m_state;
    Listing m_tracked;
    PackWriter m_pack;
    StatCache m_cache;
    Normalizer m_normalizer;
    Listing m_files;
    Omissions m_omissions;
    LeftOut m_leftOut;
    std::size_t m_bytes = 0;
};

} // namespace

void copySettings(const Source& source, const Store& store) {
    writeFile(store.ignoreFile(), source.ignoreRules());
    writeFile(store.attributesFile(), readOptionalFile(source.commonFolder / "info/attributes"));

    const Config config = configOf(store.repository());
    const fs::path globalAttributes = store.globalAttributesFile();
    writeFile(globalAttributes, readOptionalFile(source.globalAttributesFile));
    check(git_config_set_string(config, "core.attributesfile", globalAttributes.c_str()), "copy a setting");
    if (!source.autoCrlf.empty()) {
        check(git_config_set_string(config, "core.autocrlf", source.autoCrlf.c_str()), "copy a setting");
    }
}

void recordStart(const Source& source, const Store& store, const fs::path& state, Workspace& workspace) {
    copySettings(source, store);
    StartRecorder recorder(source, store, state.lexically_relative(workspace.root));
    walk(Folder::openTop(workspace.root), Patterns::fromFile(readOptionalFile(store.ignoreFile())), recorder);
    recorder.finish(workspace);
}

} // namespace nodgate::workspace
