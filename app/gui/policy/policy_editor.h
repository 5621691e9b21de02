#pragma once

#include "app/gui/policy/policy_form.h"
#include "app/gui/policy/policy_trial.h"
#include "app/gui/runs/run_list.h"

#include <QTemporaryDir>

namespace nodgate::gui {

/// The policy page. It judges nothing itself: the `nodgate` command checks, shows, decides and applies.
/// policy_editor.cpp has the draft and its check, and policy_editor_runs.cpp what concerns a run.
class PolicyEditor : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workbench owns the policy editor")
    Q_PROPERTY(nodgate::gui::PolicyDraft* draft READ draft CONSTANT)
    Q_PROPERTY(nodgate::gui::PolicyForm* form READ form CONSTANT)
    Q_PROPERTY(nodgate::gui::PolicyTrial* trial READ trial CONSTANT)
    Q_PROPERTY(int tab MEMBER m_tab NOTIFY changed)
    Q_PROPERTY(bool valid MEMBER m_valid NOTIFY changed)
    Q_PROPERTY(QString fault MEMBER m_fault NOTIFY changed)
    Q_PROPERTY(int faultLine MEMBER m_faultLine NOTIFY changed)
    Q_PROPERTY(int markedLine MEMBER m_markedLine NOTIFY changed)
    Q_PROPERTY(QString warnings MEMBER m_warnings NOTIFY changed)
    Q_PROPERTY(QString effective MEMBER m_effective NOTIFY changed)
    Q_PROPERTY(QString message MEMBER m_message NOTIFY changed)
    Q_PROPERTY(int tone MEMBER m_tone NOTIFY changed)
    Q_PROPERTY(bool busy READ busy NOTIFY changed)
    Q_PROPERTY(QString replaySummary MEMBER m_replaySummary NOTIFY changed)
    Q_PROPERTY(nodgate::gui::RowModel* replayed READ replayed CONSTANT)
    Q_PROPERTY(QString runName READ runName NOTIFY runChanged)
    Q_PROPERTY(bool runLive READ runLive NOTIFY runChanged)

public:
    enum Tab { FormTab, YamlTab, EffectiveTab, ReplayTab };
    Q_ENUM(Tab)

    PolicyEditor(Connection& connection, const RunList& runs);

    PolicyDraft* draft() { return &m_draft; }
    PolicyForm* form() { return &m_form; }
    PolicyTrial* trial() { return &m_trial; }
    RowModel* replayed() { return &m_replayed; }
    bool busy() const { return m_work.running(); }
    QString runName() const;
    bool runLive() const;

    /// Opens the run's policy, and adds the rules of a fragment such as `network: {rules: [...]}`.
    /// `denied` is the detail of the receipt that they answer, if there is one.
    void propose(const QString& run, const QString& fragment, const Json& denied = {});

    /// Gives the page its first text. Until then the editor costs nothing.
    Q_INVOKABLE void wake();
    Q_INVOKABLE void startFrom(const QString& preset);
    Q_INVOKABLE void open(const QString& path);
    Q_INVOKABLE void importOpenShell(const QString& path);
    /// Marks one of the draft's own rules, such as "network.rules[0]".
    Q_INVOKABLE void showRule(const QString& rule);
    Q_INVOKABLE bool isOwnRule(const QString& rule) const;
    Q_INVOKABLE void showFault();
    Q_INVOKABLE void dismiss() { say(Tone::Neutral, {}); }
    Q_INVOKABLE void cancel();

    /// Of {id, name, word}.
    Q_INVOKABLE QVariantList runChoices() const;
    Q_INVOKABLE void chooseRun(const QString& id);
    Q_INVOKABLE void openRunPolicy() { propose(QString::fromStdString(m_run), {}); }
    Q_INVOKABLE void apply();
    Q_INVOKABLE void suggest();
    Q_INVOKABLE void replay();

Q_SIGNALS:
    void changed();
    void runChanged();
    /// The views scroll to this line of the YAML and this row of the form; -1 for no row.
    void revealed(int line, int row);

private:
    using Outcome = std::function<void(const QString& output, const QString& notes)>;

    void say(int tone, const QString& text);
    void textChanged();
    void check();
    void checked(const QString& fault, const QString& warnings);
    QString scratchFile() const;
    /// Runs the command line. A failure is shown, unless there is `failed`.
    void work(const QStringList& arguments, const Outcome& done, const std::function<void()>& failed = {});
    void adopt(const QString& title, const QString& text, const QString& notes);
    void openPolicyOf(const Json& run, const std::function<void()>& then);
    void openPolicyFile(const Json& run, const QString& file, const std::function<void()>& then);
    void beginWith(const Json& run, const QString& text, const QString& note,
                   const std::function<void()>& then);
    void addRules(const QString& fragment, const Json& denied);
    /// What a run shows as its permissions once it is given the unsaved draft.
    QString editedName() const;
    void judgeProposal();

    Connection& m_connection;
    const RunList& m_runs;
    PolicyDraft m_draft;
    PolicyForm m_form;
    PolicyTrial m_trial;
    EntryList m_replayed;
    Tool m_checker;
    Tool m_work;
    LatestCall m_read;
    QTimer m_delay;
    std::optional<QTemporaryDir> m_scratch;
    bool m_awake = false;
    int m_tab = FormTab;
    bool m_valid = false;
    QString m_fault;
    QString m_faultPath;
    int m_faultLine = 0;
    int m_markedLine = 0;
    QString m_warnings;
    QString m_effective;
    QString m_message;
    int m_tone = Tone::Neutral;
    QString m_replaySummary;
    std::string m_run;
    std::string m_openedFor; ///< The run whose policy the draft is.
    QString m_proposed;      ///< The verdict of a proposed rule, until it has been tried.
};

} // namespace nodgate::gui
