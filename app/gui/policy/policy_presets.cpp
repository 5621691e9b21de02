#include "app/gui/policy/policy_presets.h"

#include "core/base/resource.h"
#include "core/yamledit/document.h"

#include <algorithm>

namespace nodgate::resources {
std::span<const Resource> presetTexts();
} // namespace nodgate::resources

namespace nodgate::gui {

const std::vector<PolicyPreset>& policyPresets() {
    static const std::vector<PolicyPreset> presets = [] {
        std::vector<PolicyPreset> all;
        for (const Resource& resource : resources::presetTexts()) {
            const yamledit::Document document{std::string(resource.text)};
            const Json extends = document.at({"extends"});
            PolicyPreset& preset = all.emplace_back(
                PolicyPreset{QString::fromStdString(std::string(resource.name)),
                             QString::fromStdString(document.text()).section('\n', 0, 0).mid(2),
                             !document.at({"network", "default"}).isNull()});
            for (const std::string& name :
                 extends.isString() ? std::vector{extends.str()} : extends.toStrings()) {
                preset.extends += QString::fromStdString(name);
            }
        }
        std::ranges::stable_partition(all, &PolicyPreset::whole);
        return all;
    }();
    return presets;
}

const PolicyPreset* findPolicyPreset(const QString& name) {
    const auto found = std::ranges::find(policyPresets(), name.toLower(), &PolicyPreset::name);
    return found == policyPresets().end() ? nullptr : &*found;
}

} // namespace nodgate::gui
