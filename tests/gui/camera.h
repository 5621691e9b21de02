#pragma once

#include "tests/gui/driver.h"

namespace nodgate::test {

inline fs::path pictureFolder() {
    return fs::path(NODGATE_BUILD_DIR) / "screenshots";
}

inline void savePicture(const Driver& ui, const fs::path& file) {
    ui.pointAt("logo");
    QTest::qWait(700); // After a resize the agent redraws and Allow arms.
    fs::create_directories(file.parent_path());
    QVERIFY(ui.picture().save(QString::fromStdString(file)));
}

inline void useDarkTheme(const Driver& ui) {
    if (ui.window().color().lightness() > 127) {
        ui.click("switchTheme");
    }
}

/// From the dark theme: saves the window in both themes and at the smallest size.
inline void saveView(const Driver& ui, const std::string& name) {
    savePicture(ui, pictureFolder() / (name + "-dark.png"));
    ui.click("switchTheme");
    ui.resize(1024, 700);
    savePicture(ui, pictureFolder() / (name + "-light-small.png"));
    ui.click("switchTheme");
    ui.resize(1440, 900);
}

} // namespace nodgate::test
