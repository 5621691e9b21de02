#pragma once

#include "core/base/files.h"

#include <boost/unordered/unordered_flat_set.hpp>
#include <git2.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <utility>

namespace nodgate::workspace {

/// An object's name.
struct Oid {
    static constexpr std::size_t size = 20;

    Oid() = default;
    Oid(const git_oid* id) : raw(*id) {}
    static Oid fromBytes(std::string_view bytes);
    static Oid fromHex(const std::string& hex);
    /// Nothing unless `hex` is a whole name, and no more.
    static std::optional<Oid> parse(std::string_view hex);
    static Oid of(git_object_t type, std::string_view content);

    std::string_view bytes() const { return {reinterpret_cast<const char*>(raw.id), size}; }
    std::string hex() const;
    bool operator==(const Oid& other) const { return std::memcmp(raw.id, other.raw.id, size) == 0; }

    git_oid raw{};
};

struct OidHash {
    std::size_t operator()(const Oid& id) const noexcept {
        std::size_t start = 0; // A digest needs no more mixing.
        std::memcpy(&start, id.raw.id, sizeof start);
        return start;
    }
};
using OidSet = boost::unordered_flat_set<Oid, OidHash>;

/// Throws "cannot <action>: <libgit2's reason>" where `result` is an error.
void check(int result, std::string_view action);

/// Owns a libgit2 object.
template <typename T, void (*release)(T*)>
class Handle {
public:
    Handle() = default;
    Handle(Handle&& other) noexcept : m_pointer(std::exchange(other.m_pointer, nullptr)) {}
    Handle& operator=(Handle&& other) noexcept {
        std::swap(m_pointer, other.m_pointer);
        return *this;
    }
    ~Handle() {
        if (m_pointer != nullptr) {
            release(m_pointer);
        }
    }

    operator T*() const { return m_pointer; }
    /// For the call that fills an empty handle.
    T** out() { return &m_pointer; }

private:
    T* m_pointer = nullptr;
};

using Blob = Handle<git_blob, git_blob_free>;
using Commit = Handle<git_commit, git_commit_free>;
using Config = Handle<git_config, git_config_free>;
using Index = Handle<git_index, git_index_free>;
using Odb = Handle<git_odb, git_odb_free>;
using RawObject = Handle<git_odb_object, git_odb_object_free>;
using Reference = Handle<git_reference, git_reference_free>;
using Repository = Handle<git_repository, git_repository_free>;
using Tree = Handle<git_tree, git_tree_free>;

/// Owns text that libgit2 returns.
struct Buffer {
    Buffer() = default;
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    ~Buffer() { git_buf_dispose(&raw); }

    std::string text() const { return raw.size == 0 ? std::string() : std::string(raw.ptr, raw.size); }

    git_buf raw{};
};

void startLibgit2();
/// Repositories that are opened from now on read their own settings alone.
void forgetUserSettings();

Repository openBare(const fs::path& path);
Odb objectsOf(git_repository* repository);
Config configOf(git_repository* repository);
Tree lookUpTree(git_repository* repository, const Oid& id);
RawObject readObject(git_odb* objects, const Oid& id);
std::string_view contentOf(git_odb_object* object);
std::string_view contentOf(git_blob* blob);
/// `content` as the `text`, `eol` and `ident` attributes of `path` convert it. `blob` holds it, if any does.
std::string converted(git_repository* repository, const std::string& path, std::string_view content,
                      git_filter_mode_t direction, git_blob* blob = nullptr);

/// Git's file formats hold numbers most significant byte first.
std::uint64_t readNumber(std::string_view bytes, std::size_t offset, std::size_t width);
void appendNumber(std::string& out, std::uint64_t value, std::size_t width);
/// Takes a number in git's "offset" encoding off the front of `bytes`.
std::uint64_t takeOffsetNumber(std::string_view& bytes);

} // namespace nodgate::workspace
