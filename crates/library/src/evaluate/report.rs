//! An evaluation's report, with pictures of the models.

use std::path::Path;

use akin3d_eval::{Benchmark, Contender, PAGE, Report, Study};
use akin3d_files::{Earlier, Outputs};
use akin3d_model::{Error, Result, read_member};
use akin3d_store::{ModelPath, Store};

use crate::evaluate::options::{EvalOptions, Protocol};
use crate::evaluate::subjects::{Evaluation, Subjects};
use crate::labels::source::LabelSource;

const PICTURE_SIDE: usize = 160;

/// Writes the report into `folder`, which exists, and returns the path of its page.
pub(super) fn write(
    store: &Store,
    folder: &Path,
    options: &EvalOptions,
    subjects: &Subjects,
    benchmark: Benchmark,
    contenders: &Study<Contender>,
    evaluation: &Evaluation,
) -> Result<ModelPath> {
    let Subjects { collection, models, classes, truth, protocol, .. } = subjects;
    // A model that cannot be read now, or was only imported, is shown by its name.
    let picture = |item: usize| {
        let model = read_member(store, &models[item]).ok()?;
        Some(
            akin3d_describe::picture(
                &akin3d_litter::object(&model.into_upright(Default::default())),
                PICTURE_SIDE,
            )
            .to_png(),
        )
    };
    let in_hierarchy = |class: &String| match options.labels {
        LabelSource::Folders => class.clone(),
        _ => truth.labels.lineage(class).join("/"),
    };
    // Reports are passed on, so they leave out where the collection lies.
    let mut folders = models.first().into_iter().flat_map(|model| model.path.ancestors().skip(1));
    let shared = folders.find(|folder| models.iter().all(|model| model.path.starts_with(folder)));
    let name = |path: &Path| {
        ModelPath::from(shared.and_then(|it| path.strip_prefix(it).ok()).unwrap_or(path))
            .to_string()
    };
    let report = Report {
        summary: summary(options, evaluation),
        imported: collection.descriptors.iter().map(Option::is_none).collect(),
        benchmark,
        protocol,
        contenders,
        outcomes: &evaluation.study,
        classes: classes.0.iter().map(in_hierarchy).collect(),
        names: models.iter().map(|model| name(&model.path)).collect(),
        picture: &picture,
    };
    let mut outputs = Outputs::new(Earlier::Listed, options.force);
    for (name, content) in report.files() {
        outputs.add(&folder.join(name), |out| out.write_all(&content)).map_err(Error::Output)?;
    }
    outputs.commit().map_err(Error::Output)?;
    Ok(folder.join(PAGE).into())
}

fn summary(
    options: &EvalOptions,
    Evaluation { models, labelled, classes, .. }: &Evaluation,
) -> String {
    let k = options.ranking.k;
    let protocol = match options.protocol {
        Protocol::HalfSplit { splits, seed } => {
            format!("Half-split, {splits} splits, seed {seed}, k = {k}")
        }
        Protocol::LeaveOneOut { train: Some(_) } => {
            format!("Leave-one-out with training labels, k = {k}")
        }
        Protocol::LeaveOneOut { train: None } => "Leave-one-out with no training labels, which \
            selection, combination and figure 2 need: use --protocol half-split for those"
            .into(),
    };
    format!("{models} models, {labelled} of them in {classes} classes. {protocol}.")
}
