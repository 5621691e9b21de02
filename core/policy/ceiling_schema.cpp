#include "core/base/text.h"
#include "core/policy/ceiling.h"
#include "core/policy/fields.h"
#include "core/policy/schema.h"

namespace nodgate::policy {

void applyCeilings(const yaml::Node& list, const Origin& origin, Policy& policy) {
    for (const yaml::Node& item : list.items()) {
        item.allowKeys({"name", "policy"});
        const std::string name = field::text(item["name"]);
        const yaml::Node root = yaml::Node::parse(item["policy"].string(), "the ceiling of " + name);
        checkOutline(root);
        if (root["extends"] || root["ceilings"]) {
            throw item["policy"].error("a ceiling has `extends` or `ceilings`",
                                       "Write it out in full, as `nodgate policy show` prints it.");
        }
        Policy ceiling;
        applySections(root, {origin.folder, ""}, ceiling);
        addCeiling(policy, name, ceiling);
    }
    narrow(policy);
}

std::string ceilingLines(const std::vector<Ceiling>& ceilings) {
    std::string lines;
    for (const Ceiling& ceiling : ceilings) {
        appendJsonString(lines += "  - name: ", ceiling.name);
        lines += "\n    policy: |\n      " + replaced(trimmed(ceiling.text), "\n", "\n      ") + "\n";
    }
    return lines;
}

} // namespace nodgate::policy
