import Nodgate

ActivityView {
    required property Workbench app

    timeline: app.run.timeline
    settings: app.settings
}
