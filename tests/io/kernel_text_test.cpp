#include "io/kernel_text.h"

#include "tests/io/test_images.h"

namespace voxlens {
namespace {

void expectKernel(std::string_view text, const Index3& size, const std::vector<double>& cells) {
    const Volume kernel = parseKernelText(text);
    EXPECT_TRUE(kernel.size() == size && valuesOf(kernel) == cells) << text;
}

TEST(KernelText, IsReadAsPeopleAndProgramsWriteIt) {
    for (const char* text :
         {"1 -2.5 3\n4 5 6", "\uFEFF1\t-2,5\t3\r\n4\t5\t6\r\n\r\n", "Edge kernel, version 2\n\n1, -2.5, 3,\n4, 5, 6,\n",
          "sep=;\n;1;-2,5;3;\n;4;5;6;\n;;;;\n", "\"1\",\"-2.5\",\"3\"\r\"4\",\"5\",\"6\"\r",
          "# size [3 2]\n1e0 \u22125/2 +3 # top\n4. 5 6\n", "[[ 1.  -2.5  3. ]\n [ 4.   5.\n   6. ]]",
          "array([[1, -2.5, 3],\n       [4, 5, 6]], dtype=float32)", "k = [1 -2.5 3; 4 5 6];", "1 -2.5 3; 4 5 6",
          "ans =\n\n   1.0e+01 *\n\n    0.1   -0.25    0.3\n    0.4    0.5    0.6\n", "{{1, -2.5, 3}, {4, 5, 6}}",
          "k = [1 -2.5 3]\n[4 5 6]", "Size [3 2]\n1 -2.5 3\n4 5 6\n", "Edges [3x2]\n[[1, -2.5, 3], [4, 5, 6]]",
          "-----\n\t1 -2.5 3\n4 5 6", "k = np.array([[1, -2.5, 3], [4, 5, 6]], 'f4').astype(np.float32)  # / 2",
          "k = [1 -2.5 3\n4 5 6]; % 3 by 2"}) {
        expectKernel(text, {3, 2, 1}, {1, -2.5, 3, 4, 5, 6});
    }
}

TEST(KernelText, HasPlanes) {
    for (const char* text :
         {"1 0\n0 1\n\n\n0 0\n1 1\n", "[1 0;0 1|0 0;1 1]", "TRUE,FALSE\nFALSE,TRUE\n,\nfalse,false\ntrue,true\n",
          "[[[True False]\n [False True]]\n\n [[False False]\n [True True]]]",
          "k(:,:,1) =\n\n 1 0\n 0 1\n\nk(:,:,2) =\n\n 0 0\n 1 1\n"}) {
        expectKernel(text, {2, 2, 2}, {1, 0, 0, 1, 0, 0, 1, 1});
    }
}

TEST(KernelText, SurvivesBeingWritten) {
    for (const Index3& size : {Index3{3, 2, 4}, {3, 1, 2}, {1, 1, 3}, {1, 4, 1}, {1, 1, 1}}) {
        const Volume kernel = randomImage({.size = size, .type = VoxelType::Float64})->resident({});
        expectKernel(formatKernelText(kernel), size, valuesOf(kernel));
    }
}

TEST(KernelText, NamesWhatIsWrongOrAmbiguous) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"1 2 3\n4 5\n", "line 2: this row has 2"},
        {"1 2\n3 x\n", "line 2: 'x'"},
        {"l 2 3\n4 5 6\n", "line 1: 'l'"},
        {"1,,3\n", "empty"},
        {"1 nan\n", "finite"},
        {"1 2\n3 4\n\n5 6\n", "this plane has 1"},
        {"1 2\n\n3 4\n\n5 6\n", "empty line"},
        {"[1 2; 3 4", "brackets"},
        {"[1 1 1] / 3", "divisor"},
        {"1/3 * [1 1 1]", "divisor"},
        {"np.array([[1, 1]], dtype=float)/2", "'/2' after the brackets"},
        {"np.array([[1, 2]]).T", "'.T' after the brackets"},
        {"[1 2 3]'", "after the brackets"},
        {"[1 2 3]\n4 5 6", "line 2: '4' after the brackets"},
        {"k = -[1 2 3]", "before the brackets"},
        {"1,,\n,1,\n,,1\n", "line 2: this row starts in another column"},
        {"1\t1\t\n\t1\t1\n", "line 2: this row starts in another column"},
        {"1|2\n3|4\n", "line 1: '1|2'"},
        {"1,000 2\n3 4\n", "thousand"},
        {"1.000;2,5\n", "thousand"},
        {"1,2\n#DIV/0!,4\n", "line 2: '#DIV/0!'"},
        {"just words\n", "no numbers"},
        {std::string("1\0 \0", 4), "UTF-8"}};
    for (const auto& entry : cases) {
        EXPECT_THAT(refusalOf([&] { parseKernelText(entry.first); }), ::testing::HasSubstr(entry.second))
            << entry.first;
    }
}

}  // namespace
}  // namespace voxlens
