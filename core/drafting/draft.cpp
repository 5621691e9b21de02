#include "core/drafting/draft.h"

#include "core/base/error.h"
#include "core/policy/matching.h"

#include <algorithm>

namespace nodgate::drafting {
namespace {

bool readsBack(const policy::Policy& written) {
    const std::string text = policy::canonicalText(written);
    try {
        return policy::canonicalText(policy::parse(text, "/draft.yaml")) == text;
    } catch (const Error&) {
        return false;
    }
}

} // namespace

void Draft::note(std::string text) {
    if (std::ranges::find(notes, text) == notes.end()) {
        notes.push_back(std::move(text));
    }
}

bool isWritable(policy::NetworkRule rule) {
    policy::makeSet(rule.ports);
    for (auto* list : {&rule.programs, &rule.methods, &rule.paths, &rule.refs, &rule.graphql,
                       &rule.operations, &rule.fields}) {
        policy::makeSet(*list);
    }
    for (policy::NamedPatterns& parameter : rule.query) {
        policy::makeSet(parameter.patterns);
    }
    return readsBack({.network = {.rules = {std::move(rule)}}});
}

bool isWritable(const policy::EditRule& rule) {
    return readsBack({.edits = {.rules = {rule}}});
}

bool isWritable(const policy::ContainerRule& rule) {
    policy::Policy written;
    written.containers.rules = {rule};
    return readsBack(written);
}

bool isWritable(const policy::ToolRule& rule) {
    return readsBack({.tools = {.rules = {rule}}});
}

} // namespace nodgate::drafting
