// Vectors in space, over any type of number. This file is included in the namespace of each kind of lane,
// since a function must be compiled for the instruction set of the numbers that it works on.

template <class Number>
struct Triple {
  Number x;
  Number y;
  Number z;
};

template <class Number>
OSCULATE_PORTABLE Triple<Number> operator+(const Triple<Number>& a, const Triple<Number>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class Number>
OSCULATE_PORTABLE Triple<Number> operator-(const Triple<Number>& a, const Triple<Number>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class Number>
OSCULATE_PORTABLE Triple<Number> operator*(const Number& k, const Triple<Number>& a) {
  return {k * a.x, k * a.y, k * a.z};
}

template <class Number>
OSCULATE_PORTABLE Number dot(const Triple<Number>& a, const Triple<Number>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class Number>
OSCULATE_PORTABLE Triple<Number> cross(const Triple<Number>& a, const Triple<Number>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
