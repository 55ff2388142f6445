//! Bringing a library to the current format, whole or not at all.

use std::time::Duration;

use crate::engine::{Access, Connection, Sharing};
use crate::migrations::{FORMAT_VERSION, MIGRATIONS};
use crate::{Fault, Result, Store, Transaction};

/// What no scan could make again, or only slowly. No migration may lose a row of these.
const PRECIOUS: [&str; 6] = ["roots", "files", "models", "shapes", "vector_columns", "labels"];

impl Store {
    /// Upgrades a library of an earlier format, once no scan is running and a backup is made.
    pub(crate) fn upgrade(&self) -> Result<()> {
        let _lock = loop {
            match self.try_lock(Sharing::Alone)? {
                Some(lock) => break lock,
                // Whoever holds the lock may have upgraded it, and be scanning now.
                None if self.read(|tx| tx.format_version())? == FORMAT_VERSION => return Ok(()),
                None => std::thread::sleep(Duration::from_millis(50)),
            }
        };
        self.migrate(|_| Ok(()))
    }

    /// Runs the migrations that the database lacks and then `work`, all in one transaction.
    pub(crate) fn migrate<E: From<crate::Error>>(
        &self,
        work: impl FnOnce(&Transaction) -> Result<(), E>,
    ) -> Result<(), E> {
        let begin = || -> Result<Box<dyn Connection>, Fault> {
            let connection = self.engine.connect()?;
            connection.prepare_migration()?;
            connection.begin(Access::Write).map(|()| connection)
        };
        let connection = begin().map_err(|fault| self.error(fault))?;
        let tx = Transaction::new(self, &*connection);
        // Another process may have migrated while this one waited to write.
        match tx.format_version()? {
            FORMAT_VERSION => {}
            0 => tx.apply_migrations(0)?,
            earlier => {
                log::info!("upgrading the library from format {earlier} to {FORMAT_VERSION}");
                self.engine.back_up(earlier).map_err(|fault| self.error(fault))?;
                let before = tx.count_precious()?;
                tx.apply_migrations(earlier)?;
                if tx.count_precious()? != before {
                    let cause = "the upgrade would have lost records, and was undone".into();
                    return Err(self.error(Fault::Database(cause)).into());
                }
            }
        }
        work(&tx)?;
        Ok(tx.commit()?)
    }
}

impl Transaction<'_> {
    /// 0 in an empty database. A format that this version cannot read is an error.
    pub(crate) fn format_version(&self) -> Result<u32> {
        self.with_connection(|connection| match connection.format_version()? {
            newer if newer > FORMAT_VERSION => Err(Fault::Newer(newer, FORMAT_VERSION)),
            version => Ok(version),
        })
    }

    fn apply_migrations(&self, from: u32) -> Result<()> {
        for (migration, version) in MIGRATIONS.iter().zip(1..).skip(from as usize) {
            self.with_connection(|connection| connection.migrate(&migration.scripts, version))?;
            (migration.finish)(self)?;
        }
        Ok(())
    }

    fn count_precious(&self) -> Result<Vec<u64>> {
        let count = |table| self.value(&format!("SELECT count(*) FROM {table}"), &[]);
        PRECIOUS.into_iter().map(count).collect()
    }
}
