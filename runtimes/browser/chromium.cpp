#include "runtimes/browser/chromium.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "runtimes/confine/seccomp.h"
#include "runtimes/sandbox/mounts.h"

#include <netinet/in.h>

namespace nodgate::runtime {
namespace {

constexpr const char* profileInChromium = "/nodgate/profile";

/// Policies outrank flags and a kept profile's settings, and no CDP command changes them.
Json managedPolicies(const std::string& caCertificate) {
    std::string der;
    for (const std::string& line : split(caCertificate, '\n')) {
        der += line.starts_with('-') ? "" : line;
    }
    Json policies = Json::object(
        {{"CACertificates", Json::array({der})},
         {"URLBlocklist",
          Json::array({"file://*", "chrome://*", "chrome-untrusted://*", "devtools://*", "view-source:*"})},
         {"BrowserSignin", 0},
         {"ChromeVariations", 2},
         {"DnsOverHttpsMode", "off"},
         {"NetworkPredictionOptions", 2},
         {"SafeBrowsingProtectionLevel", 0},
         {"SyncDisabled", true}});
    for (const char* off :
         {"AllowFileSelectionDialogs", "AlternateErrorPagesEnabled", "AutofillAddressEnabled",
          "AutofillCreditCardEnabled", "BrowserNetworkTimeQueriesEnabled", "ComponentUpdatesEnabled",
          "DefaultSearchProviderEnabled", "HttpsUpgradesEnabled", "MetricsReportingEnabled",
          "PasswordLeakDetectionEnabled", "PasswordManagerEnabled", "ShoppingListEnabled",
          "UrlKeyedAnonymizedDataCollectionEnabled", "SearchSuggestEnabled", "SpellcheckEnabled",
          "TranslateEnabled"}) {
        policies.set(off, false);
    }
    return policies;
}

std::vector<std::string> chromiumFlags(int gateListener) {
    sockaddr_in gate{};
    socklen_t size = sizeof gate;
    if (::getsockname(gateListener, reinterpret_cast<sockaddr*>(&gate), &size) != 0) {
        throw systemError("cannot tell the gate's port");
    }
    // No switch turns these services off, so they get a port to which Chromium refuses to connect.
    const std::string nowhere = "http://127.0.0.1:1/";
    return {"--headless", "--remote-debugging-pipe", std::string("--user-data-dir=") + profileInChromium,
            "--proxy-server=http://127.0.0.1:" + std::to_string(ntohs(gate.sin_port)),
            // Typing fetches a dictionary from here, whatever the policies say. Past the gate lies nothing.
            "--proxy-bypass-list=redirector.gvt1.com", "--window-size=1280,860",
            "--disk-cache-dir=/tmp/cache", "--password-store=basic", "--no-first-run",
            "--no-default-browser-check", "--no-pings", "--mute-audio", "--allow-pre-commit-input",
            "--enable-features=CDPScreenshotNewSurface", // Else a tab in the background gives none.
            "--disable-background-networking", "--disable-background-timer-throttling",
            "--disable-backgrounding-occluded-windows", "--disable-back-forward-cache", "--disable-breakpad",
            "--disable-component-extensions-with-background-pages", "--disable-component-update",
            "--disable-default-apps", "--disable-domain-reliability", "--disable-extensions",
            "--disable-field-trial-config", "--disable-gpu", "--disable-hang-monitor",
            "--disable-popup-blocking", "--disable-quic", "--disable-renderer-backgrounding",
            "--disable-sync",
            "--disable-features=" +
                join({"AimEnabled", "AutofillServerCommunication", "DestroyProfileOnBrowserClose",
                      "HttpsFirstBalancedModeAutoEnable", "HttpsUpgrades", "MediaRouter", "OptimizationHints",
                      "PaintHolding", "PreconnectToSearch", "SpareRendererForSitePerProcess", "Translate",
                      "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "WebUIOmniboxPopup"},
                     ","),
            "--component-updater=url-source=" + nowhere, "--gaia-url=" + nowhere,
            "--gcm-checkin-url=" + nowhere, "about:blank"};
}

} // namespace

fs::path requireChromium(const Environment& userEnvironment) {
    const std::string path = valueOf(userEnvironment, "PATH") + ":" + systemPath;
    for (const char* name : {"chromium", "chromium-browser"}) {
        // A snap starts through a service of the host's, which no sandbox reaches.
        if (const fs::path found = findOnPath(name, path); !found.empty() && !isWithin(found, "/snap")) {
            return fs::canonical(found);
        }
    }
    throw cannotStart("Chromium is not installed: there is no `chromium` on PATH, other than a snap",
                      "Install it: `sudo apt install chromium`.");
}

std::unique_ptr<Child> Chromium::start(int gateListener, int pipe, int errors) const {
    const fs::path program = requireChromium(userEnvironment);
    fs::remove_all(folder);
    for (const char* name : {"policies", "flags", "uploads", "downloads"}) {
        makePrivateDirectory(folder / name);
    }
    writeFile(folder / "policies" / "nodgate.json", managedPolicies(caCertificate).dump());
    writeFile(folder / "flags" / "none", ""); // Debian's launcher insists on one file of flags.

    Mounts mounts;
    for (const fs::path& each : {fs::path(valueOf(userEnvironment, "HOME")), state.data, state.config}) {
        mounts.cover(each);
    }
    if (!mounts.shows(program)) {
        const Request guarded{.state = state, .userEnvironment = userEnvironment};
        mounts.bind({checkedMountSource(program.parent_path(), guarded, false), program.parent_path()});
    }
    // Without it, each start reads every font.
    if (const fs::path fontCache = "/var/cache/fontconfig"; fs::is_directory(fontCache)) {
        mounts.bind({fontCache, fontCache});
    }
    mounts.bind({folder / "policies", "/etc/chromium/policies/managed"});
    mounts.bind({folder / "flags", "/etc/chromium.d"});
    mounts.bind({folder / "uploads", uploadsInChromium});
    mounts.bind({folder / "downloads", downloadsInChromium, true});
    if (!profile.empty()) {
        // A killed Chromium leaves these, and the next would take the profile to be in use.
        for (const char* stale : {"SingletonLock", "SingletonSocket", "SingletonCookie"}) {
            fs::remove(profile / stale);
        }
        mounts.bind({profile, profileInChromium, true});
    }

    // Descriptors 3 and 4 are Chromium's pipe, 5 is the filter, and 6 tells the network.
    std::vector<std::string> command{siblingProgram("nodgate-browser"), "beside",
                                     findOnPath("bwrap", valueOf(userEnvironment, "PATH"))};
    const auto add = [&command](const std::vector<std::string>& words) {
        command.insert(command.end(), words.begin(), words.end());
    };
    add({"--unshare-all", "--share-net", "--unshare-user", "--die-with-parent", "--as-pid-1"});
    add({"--cap-drop", "ALL", "--seccomp", "5", "--hostname", "browser"});
    add({"--uid", std::to_string(Account::ordinary().user), "--gid",
         std::to_string(Account::ordinary().group)});
    add(mounts.arguments());
    if (profile.empty()) {
        add({"--tmpfs", profileInChromium});
    }
    add({"--remount-ro", "/", "--chdir", "/", "--", program});
    add(chromiumFlags(gateListener));

    Environment environment{{"HOME", "/tmp"}, {"PATH", systemPath}, {"LANG", "C.UTF-8"}};
    if (userEnvironment.contains("TZ")) {
        environment["TZ"] = userEnvironment.at("TZ");
    }
    const Fd filter = confine::browserFilter();
    return std::make_unique<Child>(command, environment,
                                   std::vector<int>{-1, -1, errors, pipe, pipe, filter.get(), gateListener});
}

} // namespace nodgate::runtime
