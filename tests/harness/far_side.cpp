#include "tests/harness/far_side.h"

#include "core/base/paths.h"
#include "tests/harness/sshd.h"

#include <QCoreApplication>

namespace nodgate::test {
namespace {

class SshFarSide : public FarSide {
public:
    std::vector<std::string> options() const override { return {"--remote", Sshd::target}; }
    void equip(std::map<std::string, std::string>& environment) const override {
        std::string& path = environment.try_emplace("PATH", environmentValue("PATH")).first->second;
        path.insert(0, m_sshd.path() / "bin:");
    }

private:
    Sshd m_sshd;
};

std::map<std::string, FarSide::Maker>& farSideMakers() {
    static std::map<std::string, FarSide::Maker> all{
        {"remote", [] { return std::make_unique<SshFarSide>(); }}};
    return all;
}

} // namespace

bool FarSide::add(const std::string& row, Maker maker) {
    return farSideMakers().emplace(row, std::move(maker)).second;
}

FarSide* FarSide::ofRow(const std::string& row) {
    static std::map<std::string, std::unique_ptr<FarSide>> made;
    if (!row.starts_with("remote")) {
        return nullptr;
    }
    if (!made.contains(row)) {
        made.emplace(row, farSideMakers().at(row)());
        qAddPostRoutine([] { made.clear(); });
    }
    return made.at(row).get();
}

} // namespace nodgate::test
