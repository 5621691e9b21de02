import Nodgate

ReceiptsView {
    required property Workbench app

    chain: app.run.receipts
    sealed: app.run.sealed
    onVerifyRequested: app.evidence.verifyRun(app.run.runId)
}
