#pragma once

#include "core/yaml/yaml.h"

namespace nodgate::yaml {

/// The tree behind Node. An alias shares its anchor's Value, so key and line belong to the Child.
struct Value {
    enum class Kind { Null, Scalar, List, Map };

    struct Child {
        std::string key;
        int line = 1;
        std::shared_ptr<const Value> value;
    };

    Kind kind = Kind::Null;
    std::string text;
    bool bare = false; ///< A scalar with no quotes around it.
    std::vector<Child> children;
    std::size_t weight = 0; ///< Roughly the bytes that it takes with aliases written out.
    std::size_t height = 0; ///< Levels of lists and maps, aliases included.
};

/// The root of the one document in `text`.
Value::Child parseDocument(std::string text, const std::string& file);

/// A slip that stands where a value's quotes, the spaces around it or an item's dash belong.
std::optional<Slip> slipAround(std::string_view text);

Error errorAt(const std::string& file, int line, const std::string& path, const std::string& cause,
              std::string remedy);
std::string memberPath(const std::string& parent, std::string_view key);
std::string itemPath(const std::string& parent, std::size_t index);

} // namespace nodgate::yaml
