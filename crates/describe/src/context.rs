//! Intermediate results that descriptors share, computed at most once for a mesh.

use std::cell::OnceCell;

use akin3d_mesh::glam::{Affine3A, Mat3, Vec3};
use akin3d_mesh::{Mesh, Moments};

use crate::edge_images::EdgeImages;
use crate::facets::Facets;
use crate::pose::Posed;
use crate::raster::{Canvas, Images};
use crate::rays::Rays;
use crate::samples::Samples;
use crate::upright;

/// The side of the images in [`Context::axis_images`].
pub const AXIS_IMAGE_SIDE: usize = 96;

#[derive(Default)]
pub struct Context {
    /// The mesh in its principal frame.
    pub posed: Posed,
    facets: OnceCell<Facets>,
    samples: OnceCell<Samples>,
    few_samples: OnceCell<Samples>,
    upright: OnceCell<Mat3>,
    edge_images: OnceCell<EdgeImages>,
    rays: OnceCell<Rays>,
    axis_images: OnceCell<[Images; 3]>,
}

impl Context {
    #[cfg(any(test, feature = "fit"))]
    pub fn new(mesh: &Mesh) -> Option<Self> {
        Self::with_moments(mesh, &Moments::of(mesh)?)
    }

    /// `None` where no triangle has an area.
    pub fn with_moments(mesh: &Mesh, moments: &Moments) -> Option<Self> {
        Some(Self { posed: Posed::new(mesh, moments)?, ..Self::default() })
    }

    /// The posed triangles, as the rasteriser takes them.
    pub fn facets(&self) -> &Facets {
        self.facets.get_or_init(|| Facets::new(&self.posed.mesh, &self.posed.normals))
    }

    /// Points spread evenly over the posed surface.
    pub fn samples(&self) -> &Samples {
        self.samples.get_or_init(|| Samples::new(&self.posed.mesh, 1 << 15))
    }

    /// A quarter as many points, for descriptors that pool them coarsely.
    pub fn few_samples(&self) -> &Samples {
        self.few_samples.get_or_init(|| Samples::new(&self.posed.mesh, 1 << 13))
    }

    /// The axes, as columns, that the posed mesh's face normals align with best.
    pub fn upright(&self) -> Mat3 {
        *self.upright.get_or_init(|| upright::frame(self.facets(), self.posed.variances))
    }

    /// The edges in 26 views of the upright mesh.
    pub fn edge_images(&self) -> &EdgeImages {
        self.edge_images.get_or_init(|| EdgeImages::draw(self.facets(), self.upright()))
    }

    /// The farthest hit in each direction from the centroid, in units of the mean radius.
    pub fn rays(&self) -> &Rays {
        self.rays.get_or_init(|| Rays::cast(&self.posed, self.samples().mean_radius))
    }

    /// The views along x, y and z of the smallest cube about the centroid that holds the mesh.
    pub fn axis_images(&self) -> &[Images; 3] {
        self.axis_images.get_or_init(|| {
            let bounds = self.posed.mesh.bounds();
            let into_cube = 0.5 / bounds.high.max(-bounds.low).max_element();
            let mut canvas = Canvas::new(AXIS_IMAGE_SIDE);
            [[1, 2, 0], [2, 0, 1], [0, 1, 2]].map(|order| {
                let [right, up, towards] = order.map(|axis| Vec3::AXES[axis]);
                let rotation = Mat3::from_cols(right, up, towards).transpose();
                let camera =
                    Affine3A::from_mat3_translation(rotation * into_cube, Vec3::splat(0.5));
                self.facets().draw(&mut canvas, camera, towards);
                canvas.images()
            })
        })
    }
}
