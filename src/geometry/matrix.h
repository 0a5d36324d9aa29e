/* Affine matrices. */
#pragma once

/* Maps (x, y) to (a x + c y + e, b x + d y + f). */
typedef struct {
    double a, b, c, d, e, f;
} Matrix;

/* The matrix that applies `inner` first. */
static inline Matrix matrix_multiply(const Matrix *outer, const Matrix *inner)
{
    return (Matrix){
        outer->a * inner->a + outer->c * inner->b,
        outer->b * inner->a + outer->d * inner->b,
        outer->a * inner->c + outer->c * inner->d,
        outer->b * inner->c + outer->d * inner->d,
        outer->a * inner->e + outer->c * inner->f + outer->e,
        outer->b * inner->e + outer->d * inner->f + outer->f,
    };
}
