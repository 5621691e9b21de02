#pragma once

#include "app/terminal_view/cell_metrics.h"
#include "app/terminal_view/links.h"
#include "app/terminal_view/search.h"
#include "app/terminal_view/selection.h"
#include "core/base/json.h"

#include <QQuickPaintedItem>
#include <QTimer>

#include <optional>

namespace nodgate {

/// A terminal for Qt Quick. It shows the frames that it is given and reports the user's input;
/// docs/terminal.md has both formats.
class TerminalView : public QQuickPaintedItem {
    Q_OBJECT
    Q_PROPERTY(QFont font READ font WRITE setFont NOTIFY appearanceChanged)
    Q_PROPERTY(QColor foreground READ foreground WRITE setForeground NOTIFY appearanceChanged)
    Q_PROPERTY(QColor background READ background WRITE setBackground NOTIFY appearanceChanged)
    /// False for a run that has ended: no cursor and no input, but scrolling and copying.
    Q_PROPERTY(bool interactive READ interactive WRITE setInteractive NOTIFY interactiveChanged)
    /// Fractions of all lines, as a ScrollBar's position and size are.
    Q_PROPERTY(qreal scrollPosition READ scrollPosition WRITE setScrollPosition NOTIFY scrollChanged)
    Q_PROPERTY(qreal scrollSize READ scrollSize NOTIFY scrollChanged)
    Q_PROPERTY(bool hasSelection READ hasSelection NOTIFY selectionChanged)
    Q_PROPERTY(int matchCount READ matchCount NOTIFY matchesChanged)
    /// Counts from 1.
    Q_PROPERTY(int matchNumber READ matchNumber NOTIFY matchesChanged)
    /// The true target of the link under the pointer; else empty.
    Q_PROPERTY(QString link READ link NOTIFY linkChanged)
    Q_PROPERTY(bool linkOpens READ linkOpens NOTIFY linkChanged)
    /// How many cells fit in the item.
    Q_PROPERTY(int rows READ rows NOTIFY scrollChanged)
    Q_PROPERTY(int cols READ cols NOTIFY scrollChanged)

public:
    static constexpr qsizetype maxPasteBytes = qsizetype{4} << 20;

    /// What happens where the screen and the item differ in size.
    enum class Fit {
        Resize,  ///< It asks for another size of screen.
        Whole,   ///< The text shrinks, within limits, until every line shows.
        Glimpse, ///< The text shrinks as far as it can be read, and the rest is cropped.
    };

    explicit TerminalView(QQuickItem* parent = nullptr);

    Q_INVOKABLE void applyFrame(const QByteArray& frame);
    /// Forgets the screen, as before another run is shown.
    Q_INVOKABLE void reset();
    Q_INVOKABLE void copy() const { copyText(selectedText()); }
    Q_INVOKABLE static void copyText(const QString& text);
    Q_INVOKABLE void paste();
    Q_INVOKABLE void selectAll();
    /// Marks every place of the text, and shows the last one up to the view's end. Empty text ends that.
    Q_INVOKABLE void find(const QString& text, bool matchCase);
    /// Shows a later match, or an earlier one for a negative step.
    Q_INVOKABLE void findNext(int step);
    Q_INVOKABLE void openLink(const QString& target);
    /// The agent's screen without its scrollback.
    Q_INVOKABLE QString screenText() const;

    QFont font() const { return m_font; }
    QColor foreground() const { return m_foreground; }
    QColor background() const { return m_background; }
    bool interactive() const { return m_interactive; }
    qreal scrollPosition() const;
    qreal scrollSize() const;
    QString selectedText() const;
    bool hasSelection() const { return !m_selection.empty(); }
    int matchCount() const { return m_search.count(); }
    int matchNumber() const { return m_search.current() + 1; }
    QString link() const { return m_link.target; }
    bool linkOpens() const { return m_link.opens(); }
    int rows() const;
    int cols() const;
    /// How many columns and rows would fit without shrinking.
    QSize naturalSize() const;
    /// Where a cell of the view is drawn.
    QRectF cellRect(int row, int col) const { return m_metrics.rect(row, col - m_pan); }

    void setFont(const QFont& font);
    void setForeground(const QColor& color);
    void setBackground(const QColor& color);
    void setInteractive(bool interactive);
    void setFit(Fit fit);
    void setScrollPosition(qreal position);

    void paint(QPainter* painter) override;
    QVariant inputMethodQuery(Qt::InputMethodQuery query) const override;

Q_SIGNALS:
    /// The `input` object of terminal.input.
    void input(const QByteArray& json);
    /// The screen should get this size. Sent once the item's own size has settled, on a run's first
    /// frame, and when the item gets the focus.
    void sizeRequested(int rows, int cols);
    /// Cause and remedy of a refused paste or frame, for the user to read.
    void problem(const QString& message);
    void menuRequested(const QPointF& position);
    /// Ctrl with the wheel.
    void zoomRequested(int steps);
    void matchesChanged();
    void linkChanged();
    void appearanceChanged();
    void interactiveChanged();
    void scrollChanged();
    void selectionChanged();

protected:
    bool event(QEvent* event) override;
    QSGNode* updatePaintNode(QSGNode* node, UpdatePaintNodeData* data) override;
    void geometryChange(const QRectF& now, const QRectF& before) override;
    void itemChange(ItemChange change, const ItemChangeData& data) override;
    void keyPressEvent(QKeyEvent* event) override;
    void inputMethodEvent(QInputMethodEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseUngrabEvent() override;
    void hoverMoveEvent(QHoverEvent* event) override;
    void hoverEnterEvent(QHoverEvent* event) override { hoverMoveEvent(event); }
    void hoverLeaveEvent(QHoverEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    using LineNumber = terminal::LineNumber;
    enum class Drag { None, Selecting, Reporting };

    // terminal_view.cpp
    void updateAll();
    void updateChangedRows();
    QRectF cursorRect() const;
    LineNumber oldestTop() const;
    LineNumber liveTop() const;
    LineNumber viewTop() const { return m_scrolledTo.value_or(liveTop()); }
    void scrollTo(LineNumber top);
    void select(const TerminalSelection& selection);

    // fitting.cpp
    void measure();
    qreal pixelRatio() const;
    QSize neededSize() const;
    void requestSize();
    void panTo(int col);
    void squeeze();
    LineNumber lineAt(int row) const;
    /// rows() for a line below the view.
    int rowOf(LineNumber line) const;

    // finding.cpp
    void updateLink();

    // keyboard.cpp
    std::function<void()> commandFor(const QKeyEvent& event);
    void send(const Json& event);
    void type(const Json& event);
    void pasteText(const QString& text);
    void reportFocus(bool focused);

    // mouse.cpp
    bool agentTakesMouse(const QInputEvent& event) const;
    void reportMouse(const QSinglePointEvent& event, const char* action, const char* button);
    TerminalSelection::Point pointAt(QPointF position) const;
    void extendSelection();

    terminal::Screen m_screen;
    QFont m_font;
    QColor m_foreground{terminal::defaultForeground};
    QColor m_background{terminal::defaultBackground};
    Fit m_fit = Fit::Resize;
    QFont m_shownFont;
    CellMetrics m_metrics;
    int m_pan = 0;                      ///< Columns cropped on the left.
    std::vector<LineNumber> m_squeezed; ///< The line of each row, where a glimpse leaves some out.
    bool m_interactive = true;
    std::optional<LineNumber> m_scrolledTo; ///< The view's top line, unless it follows the output.
    std::vector<std::string> m_shownLines;
    QRectF m_shownCursor;
    QString m_preedit;
    int m_preeditCursor = 0;
    QTimer m_sizeTimer;
    QTimer m_glimpseTimer;

    TerminalSearch m_search;
    TerminalLink m_link;
    std::optional<QPointF> m_hoverPoint;

    TerminalSelection m_selection;
    Drag m_drag = Drag::None;
    QPointF m_pointer;
    QPoint m_reportedCell{-1, -1};
    QTimer m_dragScrollTimer;
    std::optional<quint64> m_doubleClickTime;
    int m_wheelRemainder = 0;
};

} // namespace nodgate
