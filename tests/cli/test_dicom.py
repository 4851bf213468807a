"""DICOM files and series that pydicom writes."""
import struct
import subprocess
from pathlib import Path

import nibabel
import numpy as np
import pydicom
import pytest
from conftest import DIRECTION, ORIGIN, RAS, SPACING, assert_oblique, same, voxels
from pydicom.dataset import Dataset, FileMetaDataset

STORED = voxels() % 4096


def decimals(values):
    return [f"{value:.8g}" for value in values]


def dataset(**tags):
    made = Dataset()
    made.update(tags)
    return made


def position(z):
    return decimals(ORIGIN + DIRECTION[:, 2] * SPACING[2] * z)


def save(name, pixels, z=0, syntax=pydicom.uid.ExplicitVRLittleEndian, **tags):
    file = dataset(
        SOPClassUID=pydicom.uid.CTImageStorage, SOPInstanceUID=pydicom.uid.generate_uid(), SeriesInstanceUID="1.2.3",
        SeriesNumber=2, Modality="CT", PatientName="Doe^Jane", PatientID="P4711", Rows=6, Columns=7, SamplesPerPixel=1,
        PhotometricInterpretation="MONOCHROME2", BitsAllocated=16, BitsStored=12, HighBit=11, PixelRepresentation=0,
        ImagePositionPatient=position(z), ImageOrientationPatient=decimals(DIRECTION.T[:2].flat), SliceThickness=9,
        PixelSpacing=decimals(SPACING[1::-1]), PixelData=pixels.tobytes())
    file.update(tags)
    for keyword in [keyword for keyword, value in tags.items() if value is None]:
        delattr(file, keyword)
    file.file_meta = FileMetaDataset()
    file.file_meta.TransferSyntaxUID = syntax
    file.is_little_endian, file.is_implicit_VR = True, syntax.is_implicit_VR
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    file.save_as(name, write_like_original=False)


def series(folder="s", slices=range(5), **tags):
    """Neither the names nor the instance numbers follow the positions."""
    for z in slices:
        save(f"{folder}/IM{z * 3 % 5}", STORED[z], z, InstanceNumber=z * 2 % 5, **tags)
    return folder


@pytest.mark.parametrize("syntax", [pydicom.uid.ImplicitVRLittleEndian, pydicom.uid.ExplicitVRLittleEndian,
                                    pydicom.uid.DeflatedExplicitVRLittleEndian])
def test_slices_are_ordered_and_spaced_by_position(cli, syntax):
    series("cd/patient/study", syntax=syntax)
    Path("cd/README.txt").write_text("Not for diagnosis")
    Path("cd/patient/study/copy").write_bytes(Path("cd/patient/study/IM1").read_bytes())
    same(cli.read("cd"), STORED)
    same(cli.read(*Path("cd/patient/study").iterdir()), STORED)
    assert_oblique(cli.info("cd"))
    assert cli.info("cd")["warnings"] == []


@pytest.mark.parametrize("codec", ["--jpeg", "--j2k", "--jpegls", "--rle"])
def test_compressed_syntaxes_and_their_truncation(cli, codec):
    a = STORED.repeat(16, 1).repeat(16, 2)  # GDCM's JPEG 2000 encoder crashes on a tiny frame.
    save("plain.dcm", a, NumberOfFrames=5, Rows=96, Columns=112)
    subprocess.run(["gdcmconv", codec, "plain.dcm", "a.dcm"], check=True)
    same(cli.read("a.dcm"), a)
    whole = Path("a.dcm").read_bytes()
    for cut in 12, 30, 200:
        Path("cut.dcm").write_bytes(whole[:-cut])
        assert "cut.dcm" in cli.refusal("info", "cut.dcm")


@pytest.mark.parametrize("index", ["DICOMDIR", "dicomdir"])
def test_a_disc_opens_as_its_study_and_not_as_its_logo(cli, index):
    series("cd/images")
    Path("cd", index).touch()
    cli.ok("run", "sample:cells", "-o", "cd/logo.png")
    same(cli.read("cd"), STORED)


def test_whole_rescaling_stays_integer(cli):
    same(cli.read(series(RescaleSlope=1, RescaleIntercept=-1024)), STORED.astype("int16") - 1024)


def test_each_slice_has_its_own_rescaling(cli):
    for z in range(5):
        save(f"s/{z}.dcm", STORED[z], z, RescaleSlope=0.5 + z, RescaleIntercept=-z)
    z = np.arange(5)[:, None, None]
    same(cli.read("s"), (STORED * (0.5 + z) - z).astype("float32"))


def test_monochrome1_is_inverted(cli):
    same(cli.read(series(PhotometricInterpretation="MONOCHROME1")), 4095 - STORED)


def test_signed_values_with_unused_high_bits(cli):
    a = STORED[0].astype("int16") - 2048
    save("a.dcm", a & 0xfff, PixelRepresentation=1)
    same(cli.read("a.dcm"), a)


@pytest.mark.parametrize("planar", [0, 1])
def test_colour(cli, planar):
    a = voxels((3, 6, 7), "uint8")
    save("a.dcm", a if planar else np.moveaxis(a, 0, -1), SamplesPerPixel=3, PhotometricInterpretation="RGB",
         PlanarConfiguration=planar, BitsAllocated=8, BitsStored=8, HighBit=7)
    same(cli.read("a.dcm"), a[None, :, None])


def test_ybr_and_palette_colour_become_rgb(cli):
    bits = {"BitsAllocated": 8, "BitsStored": 8, "HighBit": 7}
    save("a.dcm", np.full((6, 7, 3), (76, 85, 255), "uint8"), SamplesPerPixel=3, PlanarConfiguration=0,
         PhotometricInterpretation="YBR_FULL", **bits)
    np.testing.assert_allclose(cli.read("a.dcm")[0, :, 0, 0, 0], (255, 0, 0), atol=1)
    indices, palette = voxels((6, 7), "uint8"), voxels((3, 256), "uint8")
    for colour, entries in zip(["Red", "Green", "Blue"], palette.astype("uint16") * 257):
        bits[f"{colour}PaletteColorLookupTableDescriptor"] = [256, 0, 16]
        bits[f"{colour}PaletteColorLookupTableData"] = entries.tobytes()
    save("b.dcm", indices, PhotometricInterpretation="PALETTE COLOR", **bits)
    same(cli.read("b.dcm"), palette[:, indices][None, :, None])
    same(cli.read("b.dcm", "--content", "labels"), indices)


@pytest.mark.parametrize("keyword, values, step", [
    ("TriggerTime", ["0", "40", "80"], 0.04),
    ("AcquisitionTime", ["105958.5", "110000", "110001.5"], 1.5),
    ("AcquisitionTime", ["100000", "100001", "100030"], None),
    ("AcquisitionTime", ["235955", "000002", "000009"], 7),
    ("RepetitionTime", ["2000"] * 3, 2)])
def test_the_time_step_is_that_of_evenly_spaced_time_points(cli, keyword, values, step):
    for time, value in enumerate(values):
        for z in range(2):
            save(f"s/{time}{z}", STORED[z], z, Modality="MR", InstanceNumber=2 * time + z, **{keyword: value})
    info = cli.info("s")
    assert (info["times"], info["time_step"]) == (3, pytest.approx(step))


def test_a_kind_that_gdcm_decodes_wrongly_is_refused(cli):
    save("a.dcm", voxels((6, 7, 3)), SamplesPerPixel=3, PhotometricInterpretation="RGB", PlanarConfiguration=0,
         BitsStored=16, HighBit=15)
    file = pydicom.dcmread("a.dcm")
    file.compress(pydicom.uid.RLELossless, encoding_plugin="pydicom")
    file.save_as("a.dcm")
    assert "RLE colour" in cli.refusal("info", "a.dcm")


def test_enhanced_multiframe(cli):
    order = [3, 0, 4, 1, 2]
    shared = dataset(PlaneOrientationSequence=[dataset(ImageOrientationPatient=decimals(DIRECTION.T[:2].flat))],
                     PixelMeasuresSequence=[dataset(PixelSpacing=decimals(SPACING[1::-1]))])
    frames = [dataset(PlanePositionSequence=[dataset(ImagePositionPatient=position(z))],
                      PixelValueTransformationSequence=[dataset(RescaleSlope=1, RescaleIntercept=-z)]) for z in order]
    save("a.dcm", STORED[order], SOPClassUID=pydicom.uid.EnhancedCTImageStorage, NumberOfFrames=5, PixelSpacing=None,
         ImagePositionPatient=None, ImageOrientationPatient=None, SharedFunctionalGroupsSequence=[shared],
         PerFrameFunctionalGroupsSequence=frames)
    same(cli.read("a.dcm"), (STORED - np.arange(5)[:, None, None]).astype("int16"))
    assert_oblique(cli.info("a.dcm"))


def test_repeated_positions_are_time_points(cli):
    for t, z in np.ndindex(2, 5):
        save(f"s/{9 - t}{z}", STORED[z] // (t + 1), z, InstanceNumber=5 * t + z)
    same(cli.read("s"), np.array([STORED, STORED // 2])[:, None])


def test_several_series_need_a_choice(cli):
    series()
    save("s/scout", STORED[4], SeriesInstanceUID="1.2.4", SeriesNumber=1, SeriesDescription="Scout")
    message = cli.refusal("info", "s")
    assert "--series 1   'CT Scout'" in message and "--series 2" in message and "Doe" not in message
    same(cli.read("s", "--series", 2), STORED)
    same(cli.read("s", "--series", "1.2.4"), STORED[4])
    assert "no series '7'" in cli.refusal("info", "s", "--series", 7)


def test_a_missing_slice_is_reported(cli):
    info = cli.info(series(slices=[0, 1, 3, 4]))
    assert info["warnings"][0].startswith("1 slice is missing") and info["spacing"][2] == pytest.approx(2)


def test_uneven_spacing_is_reported(cli):
    for z, at in enumerate([0, 1, 2, 3.4, 4.8]):
        save(f"s/{z}", STORED[z], at)
    assert "unevenly spaced, 2 to 2.8 mm" in cli.info("s")["warnings"][0]


def test_gantry_tilt_is_reported_and_kept(cli):
    for z in range(5):
        save(f"s/{z}", STORED[z], ImageOrientationPatient=[1, 0, 0, 0, 0.96, -0.28], ImagePositionPatient=[0, 0, 2 * z])
    info = cli.info("s")
    assert "gantry tilt" in info["warnings"][0]
    assert (info["direction"][2::3], info["spacing"][2]) == (pytest.approx([0, 0, 1]), pytest.approx(2))


def test_a_cut_slice_is_named_wherever_it_is_cut(cli):
    whole = Path(series(), "IM2").read_bytes()
    for length in [*range(132, len(whole), 23), len(whole) - 1]:
        Path("s/IM2").write_bytes(whole[:length])
        assert "IM2" in cli.refusal("run", "s", "-o", "a.npy"), length


def test_exports_hold_no_patient_or_folder_name(cli):
    for name in "a.nii", "a.tif", "a.nrrd", "a.mha":
        cli.ok("run", series("Jane Doe"), "-o", name)
    written = b"".join(path.read_bytes() for path in Path().glob("a.*"))
    assert b"xxh3:" in written and not any(word in written for word in (b"Doe", b"P4711", b"1.2.3"))


def test_a_file_without_pixels_stops_only_the_series_of_its_folder(cli):
    series("cd/a")
    save("cd/b/stripped", STORED[0], Rows=None, Columns=None, PixelData=None, SeriesInstanceUID="1.2.4")
    same(cli.read("cd"), STORED)
    assert "b/stripped" in cli.info("cd")["warnings"][0]
    series("cd/b", SeriesInstanceUID="1.2.4", SeriesNumber=3)
    assert "7x6x5, in 'b'" in cli.refusal("info", "cd")
    assert "stripped: the file has no pixels" in cli.refusal("info", "cd", "--series", 3)


@pytest.mark.parametrize("extension", [".img", ".dat"])
def test_the_name_of_another_format_does_not_hide_dicom(cli, extension):
    for z in range(5):
        save(f"s/{z * 3 % 5}{extension}", STORED[z], z)
    same(cli.read("s"), STORED)
    same(cli.read(f"s/0{extension}"), STORED[0])


@pytest.mark.parametrize("storage, rows", [("66.1", None), ("4.2", 1), ("4", None)])
def test_objects_without_pixels_in_other_series_are_passed_over(cli, storage, rows):
    save(series() + "/other", STORED[0], SOPClassUID="1.2.840.10008.5.1.4.1.1." + storage, SeriesInstanceUID="1.2.9",
         Rows=rows, BitsAllocated=None, PixelData=None)
    same(cli.read("s"), STORED)


def test_magnitude_and_phase_are_series(cli):
    for kind, z in np.ndindex(2, 5):
        save(f"s/{kind}{z}", STORED[z] // (2 - kind), z, ImageType=["ORIGINAL", "PRIMARY", "PM"[kind], "ND"])
    assert "--series 2.2   'CT', phase, 7x6x5" in cli.refusal("info", "s")
    same(cli.read("s", "--series", 2), STORED)
    same(cli.read("s", "--series", 2.2), STORED // 2)


@pytest.mark.parametrize("clock", [
    lambda t: dict(AcquisitionTime=["235958", "000000", "000002"][t]),
    lambda t: dict(AcquisitionTime=["235958", "000000", "000002"][t], AcquisitionDate=["20201231", "20210101"][t > 0]),
    lambda t: dict(AcquisitionTime=f"12000{2 * t}", TriggerTime=[402, 400, 401][t]),
    lambda t: dict(AcquisitionTime=f"12000{2 * t}", TriggerTime=[10, 810, 57][t]),
    lambda t: dict(TriggerTime=2000 * t), lambda t: dict(FrameReferenceTime=1000 + 2000 * t)])
def test_time_points_follow_their_clock_and_not_their_numbers(cli, clock):
    for t, z in np.ndindex(3, 2):
        save(f"s/{z}{t * 2 % 3}", STORED[t + z], z, InstanceNumber=(t + z) * 2 % 3, **clock(t))
    same(cli.read("s")[:, 0], np.stack([STORED[t:t + 2] for t in range(3)]))
    assert cli.info("s")["time_step"] == pytest.approx(2)


def test_time_points_in_a_doubtful_order_are_reported(cli):
    for t in range(3):
        save(f"s/{t}", STORED[t], InstanceNumber=t, ContentTime=f"12000{5 - t}")
    assert "content times have another order" in cli.info("s")["warnings"][0]


def test_spect_is_placed_by_its_detector_whichever_way_it_steps(cli):
    detector = dataset(ImagePositionPatient=position(4), ImageOrientationPatient=decimals(DIRECTION.T[:2].flat))
    save("a.dcm", STORED[::-1], NumberOfFrames=5, ImageType=["ORIGINAL", "PRIMARY", "RECON TOMO"],
         SpacingBetweenSlices=-2,
         ImagePositionPatient=None, ImageOrientationPatient=None, DetectorInformationSequence=[detector])
    same(cli.read("a.dcm"), STORED)
    assert_oblique(cli.info("a.dcm"))


def test_ultrasound_loops_are_calibrated_films_each_on_its_own(cli):
    def loop(name, *centimetres):
        regions = [dataset(PhysicalUnitsXDirection=3, PhysicalUnitsYDirection=3, PhysicalDeltaX=size,
                           PhysicalDeltaY=2 * size)
                   for size in centimetres]
        save(name, STORED, NumberOfFrames=5, FrameIncrementPointer=0x00181065, FrameTimeVector=[0, 40, 40, 40, 40],
             ImagePositionPatient=None, PixelSpacing=None, SequenceOfUltrasoundRegions=regions)
        return cli.info(name)

    info = loop("s/a", 0.02, 0.02)
    assert (info["times"], info["time_step"], info["spacing"][:2], info["unit"]) == (5, 0.04, [0.2, 0.4], "mm")
    info = loop("s/b", 0.02, 0.01)
    assert info["unit"] == "" and "different scales" in info["warnings"][0]
    assert "2 series" in cli.refusal("info", "s")


def test_a_modality_lut_takes_signed_values_and_clamps_beyond_its_ends(cli):
    table = Dataset()
    table.add_new("LUTDescriptor", "SS", [4, -2, 16])
    table.add_new("LUTData", "US", [5, 10, 40, 60000])
    stored = (STORED[0] % 8).astype("i2") - 4
    save("a.dcm", stored, PixelRepresentation=1, ModalityLUTSequence=[table])
    same(cli.read("a.dcm"), np.array([5, 10, 40, 60000], "u2")[np.clip(stored + 2, 0, 3)])


@pytest.mark.parametrize("dtype, keyword", [("float32", "FloatPixelData"), ("float64", "DoubleFloatPixelData")])
def test_float_pixels(cli, dtype, keyword):
    a = voxels(dtype=dtype)
    save("a.dcm", a, NumberOfFrames=5, BitsAllocated=8 * a.itemsize, BitsStored=None, HighBit=None, PixelData=None,
         **{keyword: a.tobytes()})
    same(cli.read("a.dcm"), a)


def mosaic_of(slices, down):
    tiles = np.concatenate([slices, np.zeros((3 * down - 5, 6, 7), "u2")])
    return tiles.reshape(down, 3, 6, 7).swapaxes(1, 2).reshape(6 * down, 21)


def add_private(name, *elements):
    file = pydicom.dcmread(name)
    for element in elements:
        file.add_new(*element)
    file.save_as(name)


def test_siemens_mosaics_run_along_the_normal_of_their_private_header(cli):
    def field(name, values):
        texts = [f"{value:.8f}".encode().ljust(12, b"\0") for value in values]
        return struct.pack("<64si4siii", name, len(texts), b"FD", 4, len(texts), 77) + b"".join(
            struct.pack("<4i", 12, 12, 77, 12) + text for text in texts)

    corner = np.array(position(4), "f8") - DIRECTION @ (SPACING * [7, 6, 0])
    save("a.dcm", mosaic_of(STORED[::-1], 3), Rows=18, Columns=21, ImageType=["ORIGINAL", "PRIMARY", "M", "MOSAIC"],
         ImagePositionPatient=decimals(corner), SpacingBetweenSlices=2)
    assert "left so" in cli.info("a.dcm")["warnings"][0]
    fields = field(b"NumberOfImagesInMosaic", [5]) + field(b"SliceNormalVector", -DIRECTION[:, 2])
    add_private("a.dcm", (0x00291010, "OB", b"SV10\4\3\2\1" + struct.pack("<II", 2, 77) + fields))
    same(cli.read("a.dcm"), STORED)
    assert_oblique(cli.info("a.dcm"))


def test_uih_mosaics_place_each_tile(cli):
    save("a.dcm", mosaic_of(STORED, 2), 9, Rows=12, Columns=21, Manufacturer="UIH")
    add_private("a.dcm", (0x00651051, "SQ", [dataset(ImagePositionPatient=position(z)) for z in range(5)]))
    same(cli.read("a.dcm"), STORED)
    assert_oblique(cli.info("a.dcm"))


def test_a_tilt_exports_with_a_qform_of_the_right_voxel_volume(cli):
    for z in range(5):
        save(f"s/{z}", STORED[z], ImagePositionPatient=decimals(ORIGIN + z * DIRECTION @ [0, 0.7, 2]))
    assert "ITK" in cli.ok("run", "s", "-o", "a.nii").stderr
    header = nibabel.load("a.nii").header
    assert header["qform_code"] == 1
    np.testing.assert_allclose(header.get_qform(), RAS, atol=1e-4)
    np.testing.assert_allclose(cli.info("a.nii")["direction"], cli.info("s")["direction"], atol=1e-6)
