import Nodgate

ChangesView {
    required property Workbench app

    changes: app.run.changes
    landing: app.run.landing
    commands: app.commands
    settings: app.settings
    live: app.run.live
}
