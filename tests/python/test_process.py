"""Threads, interrupts, progress, devices, forks and the interpreter's exit."""
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import noise, same, script

import voxlens

ENDLESS = 'voxlens.deconvolve(np.random.rand(128, 256, 256).astype("f4"), iterations=1000, sigma=4, %s)'


def test_several_threads_get_their_own_results_and_warnings():
    arrays = [noise(seed=seed) for seed in range(24)]
    lazy = voxlens.Image(arrays[0]).apply("median")

    def work(index):
        return voxlens.erode(arrays[index], radius=index % 3), lazy[index % 9]

    with ThreadPoolExecutor(6) as pool:
        for index, (eroded, plane) in enumerate(pool.map(work, range(24))):
            same(eroded, voxlens.erode(arrays[index], radius=index % 3))
            same(plane, voxlens.median(arrays[0])[index % 9])


def test_other_threads_run_meanwhile_and_a_listener_stops_the_work():
    turns, done, heard = [0], threading.Event(), []

    def spin():
        while not done.wait(0.001):
            turns[0] += 1

    def listen(fraction):
        heard.append((fraction, turns[0], voxlens.stats(np.arange(5))["max"]))
        if len(heard) == 8:
            raise KeyError("enough")

    threading.Thread(target=spin).start()
    try:
        with pytest.raises(KeyError, match="enough"):
            eval(ENDLESS % "progress=listen")
    finally:
        done.set()
    fractions, counts, inner = zip(*heard)
    assert list(fractions) == sorted(fractions) and fractions[-1] < 1 and set(inner) == {4}
    assert counts[-1] - counts[0] > 2 * len(counts)
    voxlens.erode(noise(), progress=heard.append)
    assert heard[-1] == 1


def test_ctrl_c_stops_the_work_and_leaves_the_package_usable():
    assert script(f"""
        import os, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        voxlens.erode(np.ones((4, 4)))
        threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            {ENDLESS % ""}
        except KeyboardInterrupt:
            print(voxlens.dilate(np.eye(3, dtype=bool)).sum())""") == "7\n"


def test_an_interrupted_export_leaves_no_file():
    def stop(fraction):
        raise KeyboardInterrupt

    result = voxlens.Image(noise((128, 256, 256), "float32")).apply("deconvolve:iterations=1000,sigma=4")
    with pytest.raises(KeyboardInterrupt):
        voxlens.write(result, "out.zarr", progress=stop)
    assert os.listdir() == []


def test_the_interpreter_ends_cleanly_while_a_thread_computes():
    script(f"""
        import threading
        busy = threading.Event()
        threading.Thread(target=lambda: {ENDLESS % "progress=lambda _: busy.set()"}, daemon=True).start()
        busy.wait()""")


def test_the_interpreter_ends_though_a_listener_waits_for_ever():
    script(f"""
        import threading
        busy = threading.Event()
        listen = lambda _: busy.set() or threading.Event().wait()
        threading.Thread(target=lambda: {ENDLESS % "progress=listen"}, daemon=True).start()
        busy.wait()""")


def test_a_forked_child_works_or_says_why_not():
    voxlens.write(noise(), "in.h5")
    lines = script("""
        import multiprocessing
        image = voxlens.read("in.h5").apply("erode")
        def child():
            global kept
            kept = None
            print(voxlens.read("in.h5")[0].shape, flush=True)
            try:
                print(image[0].shape, flush=True)
            except voxlens.Error as error:
                print(error, flush=True)
        for turn in range(2):
            process = multiprocessing.get_context("fork").Process(target=child)
            process.start()
            process.join()
            kept = voxlens.erode(image[:])
        """).splitlines()
    assert lines[:3] == ["(20, 23)"] * 3 and "spawn" in lines[3]


def test_a_child_that_was_forked_during_a_call_says_so():
    assert "at work" in script(f"""
        import os, threading
        busy = threading.Event()
        threading.Thread(target=lambda: {ENDLESS % "progress=lambda _: busy.set()"}, daemon=True).start()
        busy.wait()
        if os.fork() == 0:
            try:
                voxlens.read("sample:cells")
            except voxlens.Error as error:
                print(error)
        else:
            assert os.wait()[1] == 0""", env={**os.environ, "PYTHONWARNINGS": "ignore"})


def test_devices_are_listed_and_chosen():
    cpu = next(device for device in voxlens.devices() if device.kind == "cpu")
    array = noise((40, 200, 200))
    want = voxlens.erode(array, device=cpu.number)
    try:
        assert voxlens.set_device(cpu, memory=1 << 20) == cpu
        same(voxlens.erode(array), want)
        with pytest.raises(voxlens.Error, match=r"voxlens.devices\(\)"):
            voxlens.set_device(99)
    finally:
        voxlens.set_device()


def test_importing_and_files_need_no_device(tmp_path):
    said = script("""
        voxlens.write(voxlens.read("sample:cells"), "cells.tif")
        assert voxlens.read("cells.tif")[0].any() and voxlens.devices() == []
        try:
            voxlens.erode(np.ones((3, 3)))
        except voxlens.Error as error:
            print(error)""", env={**os.environ, "OCL_ICD_VENDORS": str(tmp_path)})
    assert "pocl-opencl-icd" in said
