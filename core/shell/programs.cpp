#include "core/shell/programs.h"

#include "core/base/text.h"

#include <algorithm>
#include <array>

namespace nodgate::shell {
namespace {

using enum Wrapper::Kind;

constexpr auto suites = std::to_array<Suite>({
    {"git", "-C -c --git-dir --work-tree --namespace --config-env --attr-source --super-prefix",
     "-p -P --paginate --no-pager --bare --no-replace-objects --literal-pathspecs --no-optional-locks "
     "--glob-pathspecs --noglob-pathspecs --icase-pathspecs --no-advice --no-lazy-fetch",
     "-c --config-env --git-dir --work-tree -p --paginate",
     "stash remote submodule worktree lfs notes bisect reflog subtree"},
    {"npm", "--prefix -C -w --workspace --registry --loglevel --userconfig --cache --tag --otp",
     "-s --silent -q --quiet -g --global -y --yes --json --workspaces --verbose", "--registry --userconfig",
     "run run-script exec x config cache owner token dist-tag"},
    {"pnpm", "-C --dir -F --filter --reporter --loglevel", "-r --recursive -w --workspace-root -s --silent",
     "", "run exec dlx config store"},
    {"yarn yarnpkg", "--cwd --registry", "-s --silent --verbose --offline", "--registry",
     "run exec dlx npm config"},
    {"bun deno", "--cwd", "--silent -q --quiet", "", "run x task"},
    {"cargo", "-C -Z --config --color", "-v -q --verbose --quiet --locked --offline --frozen", "-Z --config"},
    {"go", "-C", "", "", "mod work tool"},
    {"pip", "--python --proxy --cache-dir --log --timeout --retries --cert",
     "-v -q --verbose --quiet --isolated --no-input --no-cache-dir --disable-pip-version-check",
     "--python --proxy --cert", "config cache"},
    {"uv", "--directory --project --cache-dir --color --config-file",
     "-v -q -n --verbose --quiet --offline --no-cache", "--config-file", "pip tool python cache run"},
    {"poetry pdm hatch flit pipx pipenv twine", "-C --directory -P --project",
     "-v -q -n --verbose --quiet --no-color", "", "run env self"},
    {"conda mamba micromamba gem bundle composer apt apt-get dnf brew rustup", "",
     "-y -q -v --yes --quiet --verbose", "", "env exec"},
    {"docker podman nerdctl buildah",
     "-H --host -c --context --config -l --log-level --url --connection --root",
     "-D --debug --tls --tlsverify --remote", "-H --host -c --context --config --url --connection",
     "image container compose buildx volume network system manifest", "image container"},
    {"kubectl oc helm",
     "-n --namespace --context --kube-context --kubeconfig --cluster --user -s --server --as --token",
     "--insecure-skip-tls-verify --debug",
     "--context --kube-context --kubeconfig --cluster --user -s --server --as", "config rollout auth repo"},
    {"gh glab", "-R --repo", "", "", "*"},
    {"aws gcloud az", "--profile --region --output --project --endpoint-url",
     "--debug --quiet --no-cli-pager", "--profile --project --endpoint-url", "*"},
    {"terraform tofu pulumi systemctl hg svn", "", "--user", "", "state workspace stack"},
    {"dotnet", "", "", "", "nuget tool"},
});

constexpr std::string_view npxValued =
    "-p --package --prefix -w --workspace --registry -C --dir -F --filter --cwd";
constexpr std::string_view npxFlags = "-y --yes --no --no-install -q --quiet -s --silent -r --recursive";
constexpr std::string_view uvValued = "--with --from -p --python --directory --project --package --extra "
                                      "--group --env-file --with-requirements";
constexpr std::string_view uvFlags = "-m -q -v --module --quiet --frozen --locked --no-sync --no-project "
                                     "--all-extras --isolated --offline --dev";

constexpr auto wrapperTable = std::to_array<Wrapper>({
    {"env", Plain, "-u --unset -C --chdir", "- -i -0 -v --ignore-environment --null", "-S --split-string"},
    {"command", Plain, "", "-p", "", "-v -V"},
    {"builtin nohup noglob nocorrect chronic unbuffer", Plain},
    {"exec", Plain, "", "-c -l"},
    {"nice", Plain, "-n --adjustment", "-0 -1 -2 -3 -4 -5 -6 -7 -8 -9"},
    {"ionice", Plain, "-c -n --class --classdata", "-t --ignore", "", "-p -P -u"},
    {"timeout", Plain, "-s -k --signal --kill-after", "-v --verbose --foreground --preserve-status", "", "",
     "", 1},
    {"time", Plain, "-f --format", "-p -v -q --verbose --portability"},
    {"stdbuf", Plain, "-i -o -e --input --output --error"},
    {"setsid", Plain, "", "-c -f -w --ctty --fork --wait"},
    {"taskset chrt", Plain, "", "-a -c -b -f -i -o -r", "", "-p", "", 1},
    {"flock", Plain, "-w -E --timeout --wait", "-s -x -e -n -u -o -F --nonblock --shared --exclusive",
     "-c --command", "", "", 1},
    {"xargs", Plain, "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars",
     "-0 -r -t -x -i --null --no-run-if-empty --verbose --replace"},
    {"watch", Plain, "-n --interval", "-d -t -b -e -g -c -x -p --differences --no-title --color --exec", "",
     "", "", 0, true},
    {"sudo", Runner, "-u -g -C -D -h -p -R -r -t -T -U --user --group --chdir --host --prompt",
     "-A -b -E -H -i -k -n -P -S -s --preserve-env --login --shell --non-interactive", "", "-l -e"},
    {"doas pkexec", Runner, "-u -C --user", "-n -s"},
    {"su runuser script", Runner, "-u -s -g --shell", "- -l -m -p -q -e -f --login", "-c --command"},
    {"chroot", Runner, "--userspec --groups", "", "", "", "", 1},
    {"strace ltrace", Runner, "-o -e -p -s -u -E", "-f -c -t -T -v -y -q"},
    {"unshare nsenter setpriv prlimit fakeroot valgrind xvfb-run dbus-run-session cross-env corepack", Runner,
     "", "-a -r -n -m -U -f -q"},
    {"ssh-agent sshpass torsocks proxychains proxychains4 dotenv", Runner, "-a -t -p -f -e", "-q"},
    {"direnv", Runner, "", "", "", "", "exec", 1},
    {"npx pnpx bunx", Runner, npxValued, npxFlags, "-c --call"},
    {"npm pnpm yarn", Runner, npxValued, npxFlags, "-c --call", "", "exec"},
    {"npm bun", Runner, npxValued, npxFlags, "-c --call", "", "x"},
    {"pnpm yarn", Runner, npxValued, npxFlags, "", "", "dlx"},
    {"uvx", Runner, uvValued, uvFlags},
    {"uv", Runner, uvValued, uvFlags, "", "", "tool run"},
    {"uv poetry pdm hatch pipenv pipx", Runner, uvValued, uvFlags, "", "", "run"},
    {"conda mamba micromamba", Runner, "-n --name -p --prefix --cwd", "--no-capture-output", "", "", "run"},
    {"bundle", Runner, "", "", "", "", "exec"},
    {"rustup", Runner, "", "--install", "", "", "run", 1},
    {"git", Runner, "-C -c", "-q --quiet --recursive --no-pager", "", "", "submodule foreach", 0, true},
    {"git", Runner, "-C -c", "--no-pager", "", "", "bisect run"},
    {"python pypy", Interpreter, "-W -X -m", "-B -b -d -E -I -i -O -P -q -S -s -u -v", "", "-c -"},
    {"node nodejs", Interpreter, "-r --require --import --loader", "--no-warnings", "",
     "-e -p --eval --print -"},
    {"ruby perl php lua", Interpreter, "-I", "-w -S", "", "-e -E -r -"},
    {"ld.so", Loader, "--library-path --preload --argv0 --audit", "--inhibit-cache", "", "--list --verify"},
    {"busybox toybox", Loader},
});

struct Synonyms {
    std::string_view names;
    std::string_view subcommand;
    std::string_view words;
};

constexpr auto synonymTable = std::to_array<Synonyms>({
    {"rm cp", "", "-r -R --recursive"},
    {"chmod chown chgrp", "", "-R --recursive"},
    {"rm cp mv ln", "", "-f --force"},
    {"git docker podman npm", "", "-f --force"},
    {"git", "push", "-d --delete"},
    {"git", "branch", "-d --delete"},
    {"git", "commit", "-n --no-verify"},
    {"curl", "", "-X --request"},
    {"curl", "", "-d --data"},
    {"kubectl oc helm", "", "-n --namespace"},
    {"npm pnpm", "", "-g --global"},
    {"npm", "", "publish pu pub publ publi publis"},
    {"npm pnpm", "", "install i in ins inst add"},
    {"npm pnpm", "", "uninstall un remove rm"},
    {"npm pnpm", "", "run run-script"},
});

constexpr std::string_view potentNames = "ENV IFS HOME SHELL SHELLOPTS VISUAL BROWSER CC CXX LD AR MAKE PS4 "
                                         "ZDOTDIR GLOBIGNORE EXECIGNORE TMPDIR path cdpath fpath";
constexpr auto potentStarts = std::to_array<std::string_view>(
    {"LD_",     "DYLD_",   "GIT_",    "BASH",  "PYTHON", "PYTEST",  "PIP_",  "UV_",   "PERL",
     "RUBY",    "GEM_",    "BUNDLE_", "NODE_", "NPM_",   "npm_",    "YARN_", "CARGO", "RUSTC",
     "RUSTDOC", "RUSTUP",  "GO",      "CGO_",  "JAVA",   "XDG_",    "SSH_",  "SSL_",  "LESS",
     "MAKE",    "DOCKER_", "KUBE",    "GH_",   "GLIBC_", "OPENSSL_"});
constexpr auto potentParts =
    std::to_array<std::string_view>({"PATH", "OPT", "FLAGS", "PAGER", "EDITOR", "CONFIG", "PROXY", "_proxy",
                                     "COMMAND", "_CMD", "_HOME", "ASKPASS"});
constexpr std::string_view plainNames = "NODE_ENV PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE GOOS GOARCH "
                                        "CGO_ENABLED GIT_TERMINAL_PROMPT CARGO_TERM_COLOR";

} // namespace

Option readOption(std::string_view word, std::initializer_list<std::string_view> valued,
                  std::string_view flags) {
    const auto takesValue = [&valued](std::string_view name) {
        return std::ranges::any_of(valued, [name](std::string_view list) { return isOneOf(name, list); });
    };
    if (word.starts_with("--") || word.size() < 2) {
        const std::size_t equals = word.find('=');
        const std::string_view name = word.substr(0, equals);
        const bool value = takesValue(name);
        return {std::string(name), value || isOneOf(name, flags), value && equals == std::string_view::npos,
                equals + 1};
    }
    Option option{.known = true};
    for (std::size_t at = 1; at < word.size(); ++at) {
        option.name = {'-', word[at]};
        if (takesValue(option.name)) {
            option.takesNext = at + 1 == word.size();
            option.valueAt = option.takesNext ? 0 : at + 1;
            break;
        }
        option.known = option.known && isOneOf(option.name, flags);
    }
    return option;
}

std::string_view familyOf(std::string_view name) {
    if (name.empty() || (std::isdigit(name.back() & 0x7F) == 0 && !name.ends_with(".so"))) {
        return name;
    }
    if ((name.starts_with("ld-") || name.starts_with("ld64.")) &&
        name.find(".so") != std::string_view::npos) {
        return "ld.so";
    }
    const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789.") + 1);
    return stem != name && isOneOf(stem, "python pypy pip node ruby perl php lua gem ksh") ? stem : name;
}

const Suite* findSuite(std::string_view name) {
    const auto found = std::ranges::find_if(
        suites, [family = familyOf(name)](const Suite& suite) { return isOneOf(family, suite.names); });
    return found == suites.end() ? nullptr : &*found;
}

std::span<const Wrapper> wrappers() {
    return wrapperTable;
}

bool isShell(std::string_view name) {
    return isOneOf(familyOf(name), "sh bash rbash zsh dash ksh mksh ash yash fish csh tcsh");
}

bool runsAnything(std::string_view name) {
    return isShell(name) || isOneOf(name, "eval source . trap alias awk gawk mawk ssh parallel pwsh") ||
           std::ranges::any_of(wrapperTable, [family = familyOf(name)](const Wrapper& wrapper) {
               return wrapper.subcommand.empty() && isOneOf(family, wrapper.names);
           });
}

bool hasLongSingleDashes(std::string_view name) {
    return isOneOf(name, "find go java terraform tofu openssl gcc g++ clang ffmpeg");
}

std::string_view synonyms(std::string_view name, std::string_view subcommand, std::string_view word) {
    for (const Synonyms& each : synonymTable) {
        if (isOneOf(name, each.names) && (each.subcommand.empty() || each.subcommand == subcommand) &&
            isOneOf(word, each.words)) {
            return each.words;
        }
    }
    return {};
}

bool isPlainVariable(std::string_view name) {
    const auto starts = [name](std::string_view start) { return name.starts_with(start); };
    const auto holds = [name](std::string_view part) { return name.find(part) != std::string_view::npos; };
    return isOneOf(name, plainNames) ||
           (!isOneOf(name, potentNames) && std::ranges::none_of(potentStarts, starts) &&
            std::ranges::none_of(potentParts, holds) && name.find(gap) == name.npos);
}

} // namespace nodgate::shell
