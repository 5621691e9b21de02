#pragma once

#include "app/gui/browser/browser_view.h"
#include "tests/gui/driver.h"

namespace nodgate::test {

/// https://shop.test, a page that tells in its title what is done to it, and a run that has a browser.
class Site {
public:
    /// Of the page's small button and its text field.
    static constexpr QRgb button = 0xFF00C853;
    static constexpr QRgb field = 0xFFFFF3B0;

    explicit Site(const Home& home)
        : policy(home.policy({{"shop.test", &server}}, {},
                             "  default: deny\n  rules: [{host: shop.test, verdict: allow}]")),
          m_home(home) {}

    std::string start(const std::string& script = "read end") const {
        return m_home.start(script,
                            {"--runtime", "browser", "--policy", policy, "--task", "Order the parts"});
    }

    /// The agent opens the page, and a script there orders a gasket.
    std::string startOrdering() const {
        return start("curl -sS -X PUT $NODGATE_CDP_URL/json/new?https://shop.test/again; read end");
    }

    /// Takes the browser over, and goes to the page.
    static void visit(const Driver& ui) {
        ui.click("browserTab");
        ui.click("takeOver");
        ui.waitForText("browserHolder", "You have the browser");
        ui.fill("pageAddress", "shop.test");
        ui.press(Qt::Key_Return);
        ui.waitForText("pageTitle", "Parts");
        find(ui, button);
    }

    /// Waits for the window to show this colour, and returns the middle of where it does.
    static QPoint find(const Driver& ui, QRgb colour) {
        QRect found;
        ui.waitFor("the colour " + QColor(colour).name().toStdString(), [&] {
            const QImage picture = ui.picture();
            const QColor wanted(colour);
            for (int y = 0; y < picture.height(); y += 2) {
                for (int x = 0; x < picture.width(); x += 2) {
                    // The picture has been through JPEG.
                    const QRgb seen = picture.pixel(x, y);
                    const int distance = std::abs(qRed(seen) - wanted.red()) +
                                         std::abs(qGreen(seen) - wanted.green()) +
                                         std::abs(qBlue(seen) - wanted.blue());
                    found |= distance < 10 ? QRect(x, y, 1, 1) : QRect();
                }
            }
            return !found.isEmpty();
        });
        return found.center();
    }

    static void click(const Driver& ui, QRgb colour, Qt::MouseButton which = Qt::LeftButton) {
        const QPoint point = find(ui, colour);
        QTest::mouseMove(&ui.window(), point);
        QTest::mouseClick(&ui.window(), which, {}, point);
    }

    const localserver::Server server{servePage, {.tlsHosts = {"shop.test"}}};
    const fs::path policy;

private:
    static void servePage(const localserver::Request& request, localserver::Responder& responder) {
        const char* const page =
            "<!DOCTYPE html><meta charset=utf-8><title>Parts</title>"
            "<body style='font: 22px sans-serif; margin: 40px; height: 4000px'><h1>Spare parts</h1>"
            "<p>Say what you need, and we will send it tomorrow.</p><form method=post action=/order>"
            "<input name=part style='background: #fff3b0; font: inherit; padding: 14px; width: 400px' "
            "oninput='document.title = `typed [${this.value}]`'> "
            "<button style='background: #7b1fa2; color: white; font: inherit; padding: 16px 40px; border: 0'>"
            "Order</button></form>"
            "<div style='position: fixed; right: 60px; bottom: 60px; width: 24px; height: 24px; "
            "background: #00c853' onmouseenter='this.entered = true' oncontextmenu='return false' "
            "onmouseup='document.title = `button ${event.button} x${event.detail} of ${++ups} "
            "${this.entered}`'></div>"
            "<script>let ups = 0; onscroll = () => document.title = `scrolled ${scrollY}`;</script>";
        const char* const hostile = "<!DOCTYPE html><meta charset=utf-8>"
                                    "<title>&lt;b>You have the browser&lt;/b> \xE2\x80\xAEtxt.exe</title>";
        const std::string again =
            std::string(page) +
            "<script>onload = () => setTimeout(() => { "
            "document.forms[0].part.value = 'gasket'; document.forms[0].submit(); }, 300)</script>";
        responder.reply(200,
                        request.target == "/order"     ? "<title>Ordered</title>"
                        : request.target == "/hostile" ? hostile
                        : request.target == "/again"   ? again
                                                       : page,
                        {{"Content-Type", "text/html"}});
    }

    const Home& m_home;
};

} // namespace nodgate::test
