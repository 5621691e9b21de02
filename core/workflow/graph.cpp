#include "core/workflow/graph.h"

#include "core/base/text.h"

#include <algorithm>
#include <map>

namespace nodgate::workflow {
namespace {

/// Empty where the node has no such output.
std::string outputNamed(const Node& node, const std::string& name) {
    const auto found = std::ranges::find_if(
        node.outputs, [&name](const std::string& output) { return equalsIgnoringCase(output, name); });
    return found != node.outputs.end() ? *found : "";
}

/// Empty where there is none. A file of the user's has no `maker`.
std::string doubtAbout(const Input& input, const Node* maker, const Node& approver) {
    const std::string what = maker != nullptr ? input.from + "/" + input.output : input.file;
    const auto approved = [&](const Input& other) {
        return other.from == input.from && other.output == input.output && other.file == input.file &&
               std::ranges::count(approver.approves, other.name) > 0;
    };
    if (std::ranges::none_of(approver.inputs, approved)) {
        return approver.name + " does not approve " + what +
               ", so this node starts only if that has the same bytes as what it does approve.";
    }
    const std::string& identity = approver.settings["identity"].str();
    if (maker != nullptr && !approver.gate &&
        equalsIgnoringCase(maker->settings["identity"].str(), identity)) {
        return "the identity " + identity + " both makes and approves " + what + ".";
    }
    return {};
}

class Linker {
public:
    explicit Linker(std::vector<Node>& nodes) : m_nodes(nodes), m_marks(nodes.size(), Mark::New) {
        for (std::size_t index = 0; index < nodes.size(); ++index) {
            m_names.push_back(nodes[index].name);
            if (!m_indices.emplace(toLower(nodes[index].name), index).second) {
                throw nodes[index].place.error("another node has this name, in another letter case",
                                               "Rename one of them.");
            }
            for (const std::string& output : nodes[index].outputs) {
                m_makers.emplace(toLower(output), &nodes[index]);
            }
        }
    }

    void resolve(Node& node) const {
        const auto need = [&node](const Node& other) {
            if (std::ranges::count(node.needs, other.name) == 0) {
                node.needs.push_back(other.name);
            }
        };
        for (const std::string& name : std::exchange(node.needs, {})) {
            need(named(name, node.place["needs"]));
        }
        for (Input& input : node.inputs) {
            if (input.file.empty()) {
                const Node& maker = makerOf(input, node);
                input.from = maker.name;
                input.output = outputNamed(maker, input.output);
                need(maker);
            }
            for (std::string& name : input.approvedBy) {
                const Node& approver = named(name, input.place["approved_by"]);
                if (approver.approves.empty()) {
                    throw input.place["approved_by"].error("the node " + approver.name + " approves nothing",
                                                           approver.gate ? "Give that gate the input."
                                                                         : "Give that node `approves:`.");
                }
                name = approver.name;
                need(approver);
            }
        }
    }

    /// It recurses at most mostNodes deep.
    void refuseCycles(std::size_t index) {
        const Node& node = m_nodes[index];
        if (m_marks[index] == Mark::Open) {
            std::vector<std::string> cycle(std::ranges::find(m_path, node.name), m_path.end());
            cycle.push_back(node.name);
            throw node.place.error("a cycle: " + join(cycle, " needs "),
                                   "Take one of these out of `needs`, `inputs` or `approved_by`.");
        }
        if (m_marks[index] == Mark::New) {
            m_marks[index] = Mark::Open;
            m_path.push_back(node.name);
            for (const std::string& name : node.needs) {
                refuseCycles(m_indices.at(toLower(name)));
            }
            m_path.pop_back();
            m_marks[index] = Mark::Closed;
        }
    }

private:
    enum class Mark { New, Open, Closed };

    const Node& named(const std::string& name, const yaml::Node& place) const {
        const auto found = m_indices.find(toLower(name));
        if (found == m_indices.end()) {
            throw place.error("unknown node " + yaml::cited(name),
                              elided(yaml::suggestion(name, m_names), 300));
        }
        return m_nodes[found->second];
    }

    const Node& makerOf(const Input& input, const Node& taker) const {
        const std::string missing = "a missing artifact: ";
        if (!input.from.empty()) {
            const Node& maker = named(input.from, input.place);
            if (outputNamed(maker, input.output).empty()) {
                throw input.place.error(
                    missing + "the node " + maker.name + " has no output " + yaml::cited(input.output),
                    maker.outputs.empty() ? "Take it from a node that lists it under `outputs`."
                                          : yaml::suggestion(input.output, maker.outputs));
            }
            return maker;
        }
        std::vector<const Node*> makers;
        for (auto [each, end] = m_makers.equal_range(toLower(input.output)); each != end; ++each) {
            if (each->second != &taker) {
                makers.push_back(each->second);
            }
        }
        if (makers.empty()) {
            throw input.place.error(missing + "no other node has the output " + yaml::cited(input.output),
                                    "List it under a node's `outputs`, or write ./" + input.output +
                                        " for a file beside the workflow.");
        }
        if (makers.size() > 1) {
            throw input.place.error("both " + makers[0]->name + " and " + makers[1]->name + " make " +
                                        input.output,
                                    "Say which: " + makers[0]->name + "/" + input.output + ".");
        }
        return *makers.front();
    }

    std::vector<Node>& m_nodes;
    std::vector<std::string> m_names;
    std::map<std::string, std::size_t> m_indices;     ///< By name, in lower case.
    std::multimap<std::string, const Node*> m_makers; ///< By output, in lower case.
    std::vector<Mark> m_marks;
    std::vector<std::string> m_path;
};

} // namespace

void link(std::vector<Node>& nodes) {
    Linker linker(nodes);
    for (Node& node : nodes) {
        linker.resolve(node);
    }
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        linker.refuseCycles(index);
    }
}

std::vector<std::string> doubtsAboutApprovals(const std::vector<Node>& nodes) {
    std::map<std::string, const Node*> named;
    for (const Node& node : nodes) {
        named[node.name] = &node;
    }
    std::vector<std::string> doubts;
    for (const Node& node : nodes) {
        for (const Input& input : node.inputs) {
            for (const std::string& name : input.approvedBy) {
                const Node* maker = input.from.empty() ? nullptr : named.at(input.from);
                if (const std::string doubt = doubtAbout(input, maker, *named.at(name)); !doubt.empty()) {
                    doubts.push_back(node.name + ": " + doubt);
                }
            }
        }
    }
    return doubts;
}

} // namespace nodgate::workflow
