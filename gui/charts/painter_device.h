#pragma once

#include <vtkContextDevice2D.h>

#include <QPainter>
#include <vector>

namespace voxlens::gui {

/// Lets VTK's charts draw with a QPainter, and so on a widget, an SVG or a PDF alike, without OpenGL.
/// It has what lines, bars, round markers and their axes need.
class PainterDevice final : public vtkContextDevice2D {
public:
    static PainterDevice* New();

    void paintWith(QPainter& painter, const QSize& size);

    void DrawPoly(float* points, int count, unsigned char* colours, int components) override;
    void DrawLines(float* points, int count, unsigned char* colours, int components) override;
    void DrawPoints(float* points, int count, unsigned char* colours, int components) override;
    void DrawMarkers(int shape, bool highlight, float* points, int count, unsigned char* colours,
                     int components) override;
    void DrawQuad(float* points, int count) override;
    void DrawString(float* point, const vtkStdString& text) override;
    void ComputeStringBounds(const vtkStdString& text, float* bounds) override;
    void ComputeJustifiedStringBounds(const char* text, float* bounds) override;
    void SetMatrix(vtkMatrix3x3* matrix) override;
    void GetMatrix(vtkMatrix3x3* matrix) override;
    void MultiplyMatrix(vtkMatrix3x3* matrix) override;
    void PushMatrix() override { transforms_.push_back(transforms_.back()); }
    void PopMatrix() override { transforms_.pop_back(); }
    void SetClipping(int* box) override;
    void EnableClipping(bool enable) override { painter_->setClipping(enable); }

    // No chart here asks for these, or they reach the device through its pen and brush.
    void DrawPointSprites(vtkImageData* /*sprite*/, float* /*points*/, int /*count*/, unsigned char* /*colours*/,
                          int /*components*/) override {}
    void DrawEllipseWedge(float /*x*/, float /*y*/, float /*outX*/, float /*outY*/, float /*inX*/, float /*inY*/,
                          float /*from*/, float /*to*/) override {}
    void DrawEllipticArc(float /*x*/, float /*y*/, float /*radiusX*/, float /*radiusY*/, float /*from*/,
                         float /*to*/) override {}
#if __has_include(<vtkUnicodeString.h>)
    void DrawString(float* /*point*/, const vtkUnicodeString& /*text*/) override {}
    void ComputeStringBounds(const vtkUnicodeString& /*text*/, float* /*bounds*/) override {}
#endif
    void DrawMathTextString(float* /*point*/, const vtkStdString& /*text*/) override {}
    void DrawImage(float* /*point*/, float /*scale*/, vtkImageData* /*image*/) override {}
    void DrawImage(const vtkRectf& /*place*/, vtkImageData* /*image*/) override {}
    void SetColor4(unsigned char* /*colour*/) override {}
    void SetTexture(vtkImageData* /*image*/, int /*properties*/) override {}
    void SetPointSize(float /*size*/) override {}
    void SetLineWidth(float /*width*/) override {}
    void SetLineType(int /*type*/) override {}

private:
    /// In the painter's coordinates, whose y runs down.
    QPolygonF placed(const float* points, int count) const;
    QPen currentPen() const;

    /// Sets the painter's font, and gives the text's box around its anchor, before that is turned.
    QRectF layOut(const QString& text);

    QPainter* painter_ = nullptr;
    std::vector<QTransform> transforms_{QTransform()};
};

}  // namespace voxlens::gui
