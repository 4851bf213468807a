#include "gui/widgets/theme.h"

#include <QApplication>
#include <QByteArray>
#include <QFile>
#include <QFont>
#include <QIODevice>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QPixmap>
#include <QProxyStyle>
#include <QStyleHintReturn>
#include <QStyleOption>
#include <QSvgRenderer>
#include <map>

namespace voxlens::gui {
namespace {

/// The colours that the style sheet names.
std::map<QString, QColor> coloursOf(Theme theme) {
    const auto pick = [theme](QRgb dark, QRgb light) { return QColor(theme == Theme::Dark ? dark : light); };
    return {{"window", pick(0x1a1c22, 0xeff1f5)}, {"card", pick(0x24272f, 0xffffff)},
            {"field", pick(0x14161a, 0xf8f9fb)},  {"button", pick(0x31353f, 0xe2e5ec)},
            {"hover", pick(0x3c414d, 0xd3d8e2)},  {"line", pick(0x343843, 0xd0d4dd)},
            {"text", pick(0xe3e6ec, 0x1d212a)},   {"muted", pick(0x9aa1b0, 0x5c6474)},
            {"faint", pick(0x5d6371, 0xa3a9b6)},  {"accent", pick(0x4c9aff, 0x1f6fe0)},
            {"chosen", pick(0x25406a, 0xd3e3fc)}, {"danger", pick(0xff8a80, 0xc0271b)},
            {"error", pick(0x4a2326, 0xfde3e0)},  {"warning", pick(0x45391a, 0xfdf1cf)},
            {"caution", pick(0xf0c060, 0x8a5a00)}};
}

QByteArray resourceNamed(const QString& name) {
    QFile file(":/voxlens/" + name);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

class ThemeStyle final : public QProxyStyle {
public:
    ThemeStyle() : QProxyStyle("Fusion") {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* data) const override {
        switch (hint) {
            case SH_Slider_AbsoluteSetButtons:
                return Qt::LeftButton;
            case SH_DialogButtonBox_ButtonsHaveIcons:
            case SH_ComboBox_Popup:
            case SH_EtchDisabledText:
            case SH_UnderlineShortcut:
                return 0;
            default:
                return QProxyStyle::styleHint(hint, option, widget, data);
        }
    }
};

class TintedIcon final : public QIconEngine {
public:
    explicit TintedIcon(QByteArray svg) : svg_(std::move(svg)) {}

    QIconEngine* clone() const override { return new TintedIcon(svg_); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
        const QPalette::ColorGroup group = mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active;
        const QByteArray colour = QApplication::palette().color(group, QPalette::WindowText).name().toLatin1();
        QSvgRenderer(QByteArray(svg_).replace("currentColor", colour)).render(painter, rect);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap picture(size);
        if (!size.isEmpty()) {
            picture.fill(Qt::transparent);
            QPainter painter(&picture);
            paint(&painter, picture.rect(), mode, state);
        }
        return picture;
    }

private:
    QByteArray svg_;
};

}  // namespace

void applyTheme(Theme theme) {
    std::map<QString, QColor> colours = coloursOf(theme);
    QPalette palette(colours["button"], colours["window"]);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                            QPalette::HighlightedText}) {
        palette.setColor(role, colours["text"]);
        palette.setColor(QPalette::Disabled, role, colours["faint"]);
    }
    palette.setColor(QPalette::Base, colours["field"]);
    palette.setColor(QPalette::AlternateBase, colours["card"]);
    palette.setColor(QPalette::ToolTipBase, colours["card"]);
    palette.setColor(QPalette::Highlight, colours["chosen"]);
    palette.setColor(QPalette::Link, colours["accent"]);
    palette.setColor(QPalette::PlaceholderText, colours["muted"]);
    palette.setColor(QPalette::Mid, colours["line"]);

    QString sheet = resourceNamed("theme.qss");
    for (const auto& [name, colour] : colours) {
        sheet.replace('@' + name, colour.name());
    }
    if (qApp->styleSheet().isEmpty()) {
        QApplication::setStyle(new ThemeStyle);
        QFont font = QApplication::font();
        font.setFamilies({"Inter", font.family()});
        font.setPixelSize(12);
        QApplication::setFont(font);
    }
    if (qApp->styleSheet() != sheet) {
        QApplication::setPalette(palette);
        qApp->setStyleSheet(sheet);
    }
}

QIcon themedIcon(const QString& name) {
    return QIcon(new TintedIcon(resourceNamed("icons/" + name + ".svg")));
}

QIcon applicationIcon() {
    return themedIcon("voxlens");
}

Theme currentTheme() {
    return QApplication::palette().color(QPalette::Window).lightness() < 128 ? Theme::Dark : Theme::Light;
}

}  // namespace voxlens::gui
