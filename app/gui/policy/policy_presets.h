#pragma once

#include <QStringList>

namespace nodgate::gui {

/// The presets, read without the policy library, whose scanners the window does not link.
struct PolicyPreset {
    QString name;
    QString description;
    bool whole = false; ///< It sets a default; the others are parts.
    QStringList extends;
};

/// The whole ones first.
const std::vector<PolicyPreset>& policyPresets();
const PolicyPreset* findPolicyPreset(const QString& name);

} // namespace nodgate::gui
