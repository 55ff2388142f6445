"""Other programs at the same jobs. Each is imported when used, so a script needs only its own."""

from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from numpy.typing import NDArray


def convert_step(path: Path, scratch: Path) -> Path:
    """cascadio (OpenCASCADE) runs with its defaults, on all cores, and can only write a GLB."""
    import cascadio

    cascadio.step_to_glb(str(path), str(output := scratch / "converted.glb"))
    return output


def load(path: Path, scratch: Path) -> None:
    if path.suffix == ".step":
        convert_step(path, scratch)
    else:
        trimesh.load_scene(path, process=False)


def open3d_features(cloud: Any, voxel: float) -> Any:
    import open3d

    around = open3d.geometry.KDTreeSearchParamHybrid(5 * voxel, 100)
    return open3d.pipelines.registration.compute_fpfh_feature(cloud, around)


def open3d_ransac(clouds: list[Any], features: list[Any], voxel: float) -> NDArray[np.float64]:
    """A rough pose of the first cloud on the second, with the settings of Open3D's tutorial."""
    import open3d

    steps = open3d.pipelines.registration
    checks = [
        steps.CorrespondenceCheckerBasedOnEdgeLength(0.9),
        steps.CorrespondenceCheckerBasedOnDistance(1.5 * voxel),
    ]
    found = steps.registration_ransac_based_on_feature_matching(
        *(*clouds, *features, True, 1.5 * voxel),
        *(steps.TransformationEstimationPointToPoint(False), 3, checks),
        steps.RANSACConvergenceCriteria(100_000, 0.999),
    )
    return np.array(found.transformation)


def open3d_icp(source: Any, target: Any, reach: float, start: NDArray[np.float64]) -> Any:
    import open3d

    steps = open3d.pipelines.registration
    to_planes = steps.TransformationEstimationPointToPlane()
    return steps.registration_icp(source, target, reach, start, to_planes)


def open3d_pose(a: trimesh.Trimesh, b: trimesh.Trimesh, size: float) -> NDArray[np.float64]:
    """One whole model on another, by FPFH features, RANSAC and point-to-plane ICP."""
    import open3d

    open3d.utility.random.seed(1)
    voxel, dense = size / 50, []
    for mesh in (a, b):
        surface = open3d.geometry.TriangleMesh(
            open3d.utility.Vector3dVector(np.array(mesh.vertices)),
            open3d.utility.Vector3iVector(np.array(mesh.faces)),
        )
        dense.append(surface.sample_points_uniformly(20_000, use_triangle_normal=True))
    sparse = [it.voxel_down_sample(voxel).normalize_normals() for it in dense]
    pose = open3d_ransac(sparse, [open3d_features(it, voxel) for it in sparse], voxel)
    for reach in (1.5 * voxel, 0.4 * voxel):
        pose = np.array(open3d_icp(dense[0], dense[1], reach, pose).transformation)
    return pose


def open3d_order(scan: trimesh.Trimesh, candidates: list[str]) -> list[str]:
    """The candidates by how well the same steps lay a scan on each."""
    import open3d

    open3d.utility.set_verbosity_level(open3d.utility.VerbosityLevel.Error)
    voxel, vectors = scan.scale / 40, open3d.utility.Vector3dVector

    def thinned(dense: Any) -> Any:
        cloud = dense.voxel_down_sample(voxel)
        cloud.estimate_normals(open3d.geometry.KDTreeSearchParamHybrid(2 * voxel, 30))
        # Both clouds get normals that point away from their middles.
        cloud.orient_normals_towards_camera_location(cloud.get_center())
        return cloud

    source = thinned(open3d.geometry.PointCloud(vectors(scan.vertices)))
    source_features = open3d_features(source, voxel)

    def fit(path: str) -> tuple[float, float]:
        mesh = trimesh.load_mesh(path)
        points, faces = trimesh.sample.sample_surface(mesh, 30_000, seed=0)[:2]
        dense = open3d.geometry.PointCloud(vectors(points))
        target = thinned(dense)
        features = [source_features, open3d_features(target, voxel)]
        rough = open3d_ransac([source, target], features, voxel)
        dense.normals = vectors(np.array(mesh.face_normals[faces]))
        fine = open3d_icp(source, dense, 0.4 * voxel, rough)
        return -round(fine.fitness, 2), fine.inlier_rmse

    return sorted(candidates, key=fit)
