// The exported declarations of the released version. Never change them: .ci/api compares with them.

package rules

import (
	"github.com/waitlint/waitlint/analyzer/model"
)

func All() []model.Rule { panic(0) }
