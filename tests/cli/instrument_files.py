"""Writers of instruments' formats, for tests, fuzzers' seeds and benchmarks. Arrays are (t, c, z, y, x)."""
import struct
import subprocess
import tempfile
import zlib
from pathlib import Path

import h5py
import numcodecs
import numpy as np
import tifffile


def jpeg_xr(pixels):
    with tempfile.TemporaryDirectory() as folder:
        tifffile.imwrite(f"{folder}/a.tif", pixels if pixels.ndim == 2 else pixels[..., ::-1], metadata=None)
        colours = 3 if pixels.ndim == 2 else 9
        subprocess.run(["JxrEncApp", "-i", f"{folder}/a.tif", "-o", f"{folder}/a.jxr", "-c", str(colours)], check=True)
        return Path(f"{folder}/a.jxr").read_bytes()


def czi_coded(pixels, coding):
    """The compression's number and the bytes."""
    plain = pixels.tobytes()
    if coding == "jpeg xr":
        return 4, jpeg_xr(pixels)
    if coding == "zstd halves":
        return 6, b"\3\1\1" + numcodecs.Zstd().encode(plain[::2] + plain[1::2])
    return (5, numcodecs.Zstd().encode(plain)) if coding == "zstd" else (coding or 0, plain)


def czi_tiles(array, **place):
    for t, c, z in np.ndindex(array.shape[:3]):
        yield array[t, c, z], dict(T=t, C=c, Z=z, **place)


def czi(path, tiles, coding=None, stamps=()):
    """Each tile is its pixels, with colours as stored, and its dimensions. `shrunk` makes it one of a pyramid."""
    def segment(kind, body):
        at = file.tell()
        file.write(struct.pack("<16sqq", kind, len(body), len(body)) + body)
        return at

    with open(path, "wb") as file:
        file.seek(544)
        entries = []
        for pixels, place in tiles:
            place = dict(dict(X=0, Y=0), **place)
            factor, stored = place.pop("shrunk", 1), dict(X=pixels.shape[1], Y=pixels.shape[0])
            compression, data = czi_coded(pixels, coding)
            kind = {"u1": 0, "u2": 1, "f4": 2}[pixels.dtype.str[1:]] + 3 * (pixels.ndim == 3)
            entry = struct.pack("<2siqii6xi", b"DV", kind, file.tell(), 0, compression, len(place)) + b"".join(
                struct.pack("<4siifi", axis.encode(), start, stored[axis] * factor if axis in stored else 1, 0,
                            stored.get(axis, 1)) for axis, start in place.items())
            segment(b"ZISRAWSUBBLOCK", (struct.pack("<iiq", 3, 0, len(data)) + entry).ljust(256, b"\0") + b"<a>" + data)
            entries.append(entry)
        directory = segment(b"ZISRAWDIRECTORY", struct.pack("<i124x", len(entries)) + b"".join(entries[::-1]))
        xml = ("<ImageDocument><Metadata><Scaling><Items>"
               + "".join(f'<Distance Id="{axis}"><Value>{metres}</Value></Distance>'
                         for axis, metres in zip("XYZ", (5e-7, 7.5e-7, 2e-6)))
               + '</Items></Scaling><Information><Image><Dimensions><Channels><Channel Name="DAPI"><Color>#FF0000FF'
               '</Color></Channel><Channel Name="GFP µ"/></Channels><S><Scenes><Scene Index="1" Name="Well B"/>'
               "</Scenes></S></Dimensions></Image></Information></Metadata></ImageDocument>").encode()
        metadata = segment(b"ZISRAWMETADATA", struct.pack("<i252x", len(xml)) + xml)
        stamped = segment(b"ZISRAWATTACH", struct.pack(f"<260xi{len(stamps)}d", len(stamps), *stamps))
        attachments = segment(b"ZISRAWATTDIR", struct.pack("<i252x12xq28x80s", 1, stamped, b"TimeStamps"))
        file.seek(0)
        segment(b"ZISRAWFILE", struct.pack("<52xqqiq", directory, metadata, 0, attachments))
    return path


def nd2_item(name, value):
    kind = {bool: 1, int: 3, float: 6, str: 8, bytes: 9, dict: 11, list: 11}[type(value)]
    head = struct.pack("<BB", kind, len(name) + 1) + f"{name}\0".encode("utf-16le")
    if kind == 11:
        items = value.items() if isinstance(value, dict) else [("", each) for each in value]
        body = b"".join(nd2_item(*item) for item in items)
        return head + struct.pack("<IQ", len(value), len(head) + 12 + len(body)) + body + bytes(8 * len(value))
    if kind > 6:
        return head + (f"{value}\0".encode("utf-16le") if kind == 8 else struct.pack("<Q", len(value)) + value)
    return head + struct.pack({1: "<?", 3: "<I", 6: "<d"}[kind], value)


def nd2_xml(name, value):
    if isinstance(value, (dict, list, bytes)):
        items = value.items() if isinstance(value, dict) else [(f"_{i:02}", each) for i, each in enumerate(value)]
        return f"<{name}>{''.join(nd2_xml(*item) for item in items)}</{name}>"
    return f'<{name} value="{str(value).lower() if isinstance(value, bool) else value}"/>'


def nd2(path, positions, deflated=False, version=3, frames=None, rgb=False):
    """Time is the outer loop. A position that was switched off comes after the first. Rows are padded."""
    def chunk(name, body):
        places[name] = file.tell()
        file.write(struct.pack("<IIQ", 0x0ABECEDA, len(name) + 3, len(body)) + name.encode() + bytes(3) + body)

    def tree(stem, suffix, value):
        if version == 2:
            return chunk(stem + suffix, f"<variant>{nd2_xml('no_name', value)}</variant>".encode())
        body = nd2_item("SLx", value)
        chunk(f"{stem}LV{suffix}", b"L\0" + bytes(10) + zlib.compress(body) if deflated else body)

    times, channels, depth, height, width = positions[0].shape
    order = list(np.ndindex(times, len(positions), depth))[:frames]
    places, row = {}, (width * channels * positions[0].itemsize + 7) // 4 * 4
    with open(path, "wb") as file:
        chunk("ND2 FILE SIGNATURE CHUNK NAME01!", b"Ver3.0")
        for index, (t, p, z) in enumerate(order):
            rows = np.ascontiguousarray(np.moveaxis(positions[p][t, :, z], 0, 2)).reshape(height, -1).view("u1")
            pixels = np.pad(rows, [(0, 0), (0, row - rows.shape[1])]).tobytes()
            chunk(f"ImageDataSeq|{index}!", bytes(8) + (zlib.compress(pixels) if deflated else pixels))
        tree("ImageAttributes", "!", dict(
            uiWidth=width, uiWidthBytes=row, uiHeight=height, uiComp=channels, uiBpcInMemory=8 * positions[0].itemsize,
            uiSequenceCount=len(order), eCompression=0 if deflated else 2))
        slices = dict(eType=4, uLoopPars=dict(uiCount=depth, dZStep=-2.0))
        names = ["P0", "off", *(f"P{p}" for p in range(1, len(positions)))]
        stage = dict(eType=2, uLoopPars=dict(uiCount=len(names), Points=[dict(dPosName=name) for name in names]),
                     pItemValid=bytes(name != "off" for name in names),
                     ppNextLevelEx=[dict(eType=6, uLoopPars=dict(uiCount=channels), ppNextLevelEx=[slices])])
        tree("ImageMetadata", "!", dict(eType=1, uLoopPars=dict(uiCount=times, dPeriod=100.0), ppNextLevelEx=[stage]))
        planes = [dict(sDescription="RGB", uiCompCount=3)] if rgb else [
            dict(sDescription="DAPI", uiColor=0xFF0000, uiCompCount=1), dict(sDescription="GFP µ", uiCompCount=1)]
        tree("ImageMetadataSeq", "|0!", dict(
            dCalibration=0.5, bCalibrated=True, dAspect=1.5,
            sPicturePlanes=dict(sPlaneNew={f"a{index}": plane for index, plane in enumerate(planes)})))
        chunk("CustomData|AcqTimesCache!", np.array([4000.0 * t + 9 * p + z for t, p, z in order]).tobytes())
        end = b"ND2 CHUNK MAP SIGNATURE 0000001!" + struct.pack("<Q", file.tell())
        chunk("ND2 FILEMAP SIGNATURE NAME 0001!",
              b"".join(name.encode() + struct.pack("<QQ", at, 0) for name, at in places.items()) + end)
    return path


def lif(path, images, version=2):
    """`images` maps a name to its axes, slowest first, and its array. m counts tiles, l wavelengths and s colours."""
    elements, blocks = "", b""
    for name, (axes, array) in images.items():
        strides, lengths = dict(zip(axes, array.strides)), dict(zip(axes, array.shape))
        axis = "s" if "s" in axes else "c"
        channels = "".join(
            f'<ChannelDescription DataType="0" ChannelTag="{3 - c if axis == "s" else 0}" '
            f'LUTName="{["Blue", "Red"][c % 2]}" '
            f'Resolution="{array.itemsize * 4 + 4}" BytesInc="{c * strides.get(axis, 0)}"><ChannelProperty>'
            f'<Key>DyeName</Key><Value>{["DAPI", "GFP µ"][c % 2]}</Value></ChannelProperty></ChannelDescription>'
            for c in range(lengths.get(axis, 1)))
        dimensions = "".join(
            f'<DimensionDescription DimID="{number}" NumberOfElements="{lengths[letter]}" BytesInc="{strides[letter]}" '
            f'Length="{step * (lengths[letter] - 1)}" Unit="{"s" if letter == "t" else "m"}"/>'
            for letter, number, step in zip("xyztlm", (1, 2, 3, 4, 5, 10), (5e-7, 7.5e-7, -2e-6, 4, 1e-8, 0))
            if letter in axes)
        elements += (f'<Element Name="{name}"><Data><Image><ImageDescription><Channels>{channels}</Channels>'
                     f'<Dimensions>{dimensions}</Dimensions></ImageDescription></Image></Data>'
                     f'<Memory MemoryBlockID="{name}"/></Element>')
        blocks = (struct.pack(f"<iiB{'IQ'[version - 1]}BI", 0x70, 0, 0x2A, array.nbytes, 0x2A, len(name))
                  + name.encode("utf-16le") + array.tobytes() + blocks)
    xml = (f'<LMSDataContainerHeader Version="{version}"><Element Name="Project"><Children><Element Name="Day">'
           f"<Children>{elements}</Children></Element></Children></Element></LMSDataContainerHeader>")
    Path(path).write_bytes(struct.pack("<iiBI", 0x70, 0, 0x2A, len(xml)) + xml.encode("utf-16le") + blocks)
    return path


def dm(path, array, kind, scales):
    """A thumbnail, then `array`. `scales` has a size and a unit for each axis, x first."""
    version = int(path[-1])
    word = "IQ"[version - 3]

    def value(description, body):
        return 21, b"%%%%" + struct.pack(f">{len(description) + 1}{word}", len(description), *description) + body

    def tag(item):
        if isinstance(item, (dict, list)):
            named = item.items() if isinstance(item, dict) else [("", each) for each in item]
            return 20, struct.pack(">H" + word, 0, len(item)) + b"".join(
                struct.pack(">BH", mark, len(name)) + name.encode() + struct.pack(">Q", len(body)) * (version - 3)
                + body
                for name, each in named for mark, body in [tag(each)])
        if isinstance(item, (str, bytes)):
            text = isinstance(item, str)
            return value([20, 4 if text else 10, len(item)], item.encode("utf-16le") if text else item)
        if isinstance(item, tuple):
            return value([15, 0, 2, 0, 3, 0, 3], struct.pack("<2i", *item))
        return value([6], struct.pack("<f", item)) if isinstance(item, float) else value([5], struct.pack("<I", item))

    def image(pixels, kind, scales):
        return dict(Name="Scan", ImageData=dict(
            Calibrations=dict(Dimension=[dict(Scale=scale, Units=unit) for scale, unit in scales]),
            Data=pixels.tobytes(), DataType=kind, Dimensions=list(pixels.shape[::-1])))

    root = dict(Bounds=(1, 2), ImageList=[image(np.zeros((2, 2), "u4"), 23, []), image(array, kind, scales)],
                Thumbnails=[dict(ImageIndex=0)])
    Path(path).write_bytes(struct.pack(f">I{word}I", version, 0, 1) + tag(root)[1])
    return path


def vax(values):
    return (4 * np.array(values, "<f4")).view("<u2").reshape(-1, 2)[:, ::-1].tobytes()


def aim(path, zyx, coding="plain", wide=False):
    """Run-length codings leave out a rim of one voxel, which must be 0."""
    rim, data = int(coding.endswith("runs")), zyx.tobytes()
    kind = {"i1": 0x10001, "i2": 0x20002, "f4": 0x40004}[zyx.dtype.str[1:]]
    if zyx.dtype.kind == "f":
        data = vax(zyx.ravel())
    elif coding == "bits":
        cubes = np.pad(zyx != 0, [(0, n % 2) for n in zyx.shape])
        kind, data = 0x60001, sum(cubes[z::2, y::2, x::2] << 4 * z + 2 * y + x for z, y, x in np.ndindex(2, 2, 2))
        data = data.astype("u1").tobytes() + bytes([zyx.max()])
    elif rim:
        inner = zyx[1:-1, 1:-1, 1:-1].ravel()
        runs = np.split(inner, np.flatnonzero(np.diff(inner)) + 1)
        if coding == "binary runs":
            kind, data = 0x150001, bytes([runs[0][0], runs[1][0]]) + b"".join(
                bytes([255] * (len(run) // 254) + [len(run) % 254]) for run in runs)
        else:
            kind, data = 0x80002, b"".join(bytes([run[0], min(len(run) - at, 255)])
                                           for run in runs for at in range(0, len(run), 255))
        data = struct.pack("<q" if wide else "<i", len(data)) + data
    places = (10, 20, 30, *zyx.shape[::-1], rim, rim, rim)
    header = (struct.pack("<16s5q12xi9q96x3q16x", b"AIMDATA_V030   ", 40, 224, 3, len(data), 0, kind, *places,
                          500, 750, 2000) if wide else
              struct.pack("<5i20xi9i48x12s20x", 20, 140, 3, len(data), 0, kind, *places, vax([5e-4, 7.5e-4, 2e-3])))
    Path(path).write_bytes(header + b"log" + data)
    return path


def isq(path, zyx):
    size = zyx.shape[::-1]
    header = struct.pack("<16si24x6i440xi", b"CTDATA-HEADER_V1", 3, *size, *(n * um for n, um in zip(size, (5, 7, 20))),
                         2)
    Path(path).write_bytes(header + bytes(1024) + zyx.tobytes())
    return path


def lsm(path, positions, compression=None):
    times, channels, depth, height, width = positions[0].shape
    about = bytearray(512)
    struct.pack_into("<I9i3d24xH18xId", about, 0, 0x0400494C, 512, width, height, depth, channels, times, 2, 0, 0,
                     5e-7, 7.5e-7, 2e-6, 6, 0, 4)
    struct.pack_into("<i", about, 264, len(positions))
    with tifffile.TiffWriter(path) as file:
        for index, (p, t, z) in enumerate(np.ndindex(len(positions), times, depth)):
            file.write(positions[p][t, :, z], photometric="minisblack", planarconfig="separate", metadata=None,
                       compression=compression, extratags=[(34412, "B", 512, bytes(about), True)] * (index == 0))
            file.write(np.zeros((2, 2), "u1"), metadata=None, subfiletype=1)
    whole = bytearray(Path(path).read_bytes())
    names = b"".join(struct.pack("<I", len(name)) + name for name in (b"DAPI\0", b"GFP \xb5\0"))
    struct.pack_into("<I", whole, whole.index(about[:8]) + 108, len(whole))
    whole += struct.pack("<5i2I", 28 + len(names), 2, 2, 20, 28, 0xFF0000, 0xFF) + names
    if channels == 2:  # Zeiss puts the two numbers of bits behind an offset, though they would fit into the entry.
        bits = struct.pack("<2H", *[8 * positions[0].itemsize] * 2)
        entry = struct.pack("<HHI", 258, 3, 2)
        whole = whole.replace(entry + bits, entry + struct.pack("<I", len(whole))) + bits
    Path(path).write_bytes(whole)
    return path


def metamorph(path, planes, step):
    """Planes lie `step` µm apart, or with none, 4 s."""
    count = len(planes)
    tifffile.imwrite(path, planes[0], metadata=None,
                     extratags=[(33628, "I", 4, [1] * 4), (33629, "I", count, [2] * count)])
    with tifffile.TiffFile(path) as file:
        entries = [file.pages[0].tags[tag].offset for tag in (33628, 33629)]
    whole = bytearray(Path(path).read_bytes() + planes[1:].tobytes())
    at = len(whole)
    whole += struct.pack("<13I3s", 3, 1, 4, at + 32, 5, at + 40, 6, at + 48, 1, 2, 3, 4, 3, b"um")
    for entry, target in zip(entries, (at, len(whole))):
        struct.pack_into("<I", whole, entry + 8, target)
    Path(path).write_bytes(whole + b"".join(struct.pack("<6i", step, 1, 2451545, 4000 * i, 0, 0) for i in range(count)))
    return path


def imaris(path, array):
    """Chunks are packed with LZ4, and reach beyond the image."""
    def describe(group, **values):
        file.require_group(group).attrs.update({key: np.frombuffer(str(text).encode(), "S1") for key,
                                                text in values.items()})

    with h5py.File(path, "w") as file:
        for level, t, c in np.ndindex(2, *array.shape[:2]):
            zyx = array[t, c, :, ::level + 1, ::level + 1]
            padded = np.pad(zyx, [(0, -n % 16) for n in zyx.shape], constant_values=1)
            group = f"DataSet/ResolutionLevel {level}/TimePoint {t}/Channel {c}"
            data = file.create_dataset(group + "/Data", padded.shape, zyx.dtype, chunks=padded.shape, compression=32004,
                                       allow_unknown_filter=True)
            packed = numcodecs.LZ4().encode(padded)[4:]
            data.id.write_direct_chunk((0, 0, 0), struct.pack(">qii", padded.nbytes, padded.nbytes, len(packed))
                                       + packed)
            describe(group, **{"ImageSize" + axis: n for axis, n in zip("ZYX", zyx.shape)})
            describe(f"DataSetInfo/Channel {c}", Name=["DAPI", "GFP µ"][c], Color=["0 0 1.000", "1 0 0"][c])
            describe("DataSetInfo/TimeInfo", **{f"TimePoint{t + 1}": str(
                np.datetime64("2020-12-31T23:59:58.000") + np.timedelta64(4 * t, "s")).replace("T", " ")})
        for axis, (n, um) in enumerate(zip(array.shape[::-1], (0.5, 0.75, 2))):
            describe("DataSetInfo/Image", **{f"ExtMin{axis}": 7, f"ExtMax{axis}": 7 + n * um})
    return path
